package org.flinkcypher.expression;

/** A thread that shares its time with other work. One expression can loop for minutes, so evaluation offers it to pause. */
public final class PausableThread extends Thread {
    private static final int OFFERS_FOR_ONE_LOOK = 16;

    private Runnable pauseIfDue = () -> {};
    private int offers;

    public PausableThread(Runnable work) {
        super(work);
    }

    /** Sets what the offers on the calling thread do from now on. It must be one of these. */
    public static void onOffer(Runnable pauseIfDue) {
        PausableThread own = (PausableThread) currentThread();
        own.pauseIfDue = pauseIfDue;
        // Threads are pooled, and where some work pauses must not depend on the work before it.
        own.offers = 0;
    }

    static void offerPause() {
        if (currentThread() instanceof PausableThread own && ++own.offers % OFFERS_FOR_ONE_LOOK == 0) {
            own.pauseIfDue.run();
        }
    }
}
