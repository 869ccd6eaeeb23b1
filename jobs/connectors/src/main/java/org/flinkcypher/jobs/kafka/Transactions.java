package org.flinkcypher.jobs.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;

/** A topic's transactional producer. Creating one ends the open transaction of the last, and shuts that one out. */
final class Transactions implements AutoCloseable {
    /** Time to abort an open transaction. */
    private static final Duration CLOSING = Duration.ofSeconds(5);

    private final OutputTopic topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private boolean open;
    private volatile @Nullable RuntimeException tooLarge;

    Transactions(OutputTopic topic, ProducerSettings settings) {
        this.topic = topic;
        producer = new KafkaProducer<>(settings.properties());
        try {
            producer.initTransactions();
        } catch (KafkaException failed) {
            producer.close(Duration.ZERO);
            throw failed;
        }
    }

    /** Whether the broker has ended the transaction or forgotten its id, so that a new producer may succeed. */
    static boolean isShutOut(KafkaException failed) {
        return Throwables.getCausalChain(failed).stream()
                .anyMatch(cause -> Stream.of(
                                ProducerFencedException.class,
                                InvalidProducerEpochException.class,
                                InvalidPidMappingException.class,
                                InvalidTxnStateException.class,
                                TransactionAbortableException.class)
                        .anyMatch(kind -> kind.isInstance(cause)));
    }

    void send(String query, byte[] chunk) throws IOException {
        for (ProducerRecord<byte[], byte[]> record : PackedRecords.unpack(chunk, topic.name)) {
            send(query, record);
        }
    }

    void send(String query, ProducerRecord<byte[], byte[]> record) {
        if (!open) {
            producer.beginTransaction();
            open = true;
        }
        namingLargeRow(() -> {
            var unused = producer.send(record, (written, failure) -> {
                if (failure instanceof RecordTooLargeException) {
                    byte[] row = record.value() == null ? record.key() : record.value();
                    tooLarge = Packer.tooLarge(
                            topic, query, new String(row, UTF_8), row.length, "the topic's max.message.bytes");
                }
            });
        });
    }

    void commit() {
        if (open) {
            namingLargeRow(producer::commitTransaction);
            open = false;
        }
    }

    private void namingLargeRow(Runnable call) {
        try {
            call.run();
        } catch (KafkaException failed) {
            RuntimeException named = tooLarge;
            throw named == null ? failed : named;
        }
    }

    @Override
    public void close() {
        producer.close(CLOSING);
    }
}
