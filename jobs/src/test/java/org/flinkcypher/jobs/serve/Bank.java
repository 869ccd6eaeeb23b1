package org.flinkcypher.jobs.serve;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.flinkcypher.jobs.source.Folder;

/** A small graph of accounts that stay, and payments that a test adds while a server follows them. */
public final class Bank {
    private final Folder folder;
    private int files;

    public Bank(Path path) {
        folder = new Folder(path)
                .with(
                        "accounts.csv",
                        "id,name,opened,limit\n1,Ada,2020-01-31,10.50\n2,Bo,2021-06-01,0.10\n3,<b>Cy</b>,2022-12-24,12345678901234567890.12\n")
                .with("graph.yaml", """
                        nodes: [{label: Account, source: accounts.csv, key: id, types: {limit: decimal}}]
                        relationships:
                          - {type: PAID, source: {path: in, follow: true}, key: id, op: op,
                             from: {label: Account, column: payer}, to: {label: Account, column: payee}}
                        """);
        change("1,1,2,100,insert", "2,2,3,30,insert");
    }

    public String graph() {
        return folder.file("graph.yaml");
    }

    /** Each line is an id, a payer, a payee, an amount and an operation. They appear together. */
    public synchronized void change(String... lines) {
        try {
            folder.with("in/.next", "id,payer,payee,amount,op\n" + String.join("\n", lines) + "\n");
            Files.move(folder.path().resolve("in/.next"), folder.path().resolve("in/%05d.csv".formatted(++files)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
