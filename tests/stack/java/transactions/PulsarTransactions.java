import java.util.concurrent.TimeUnit;
import org.apache.pulsar.client.api.PulsarClient;

/**
 * Takes a URL and a topic, then for each message what becomes of its transaction: commit, abort,
 * open or none. Several topics are parted by "--". Message N of a topic is {"n": N}.
 * Prints the ID of each transaction that stays open.
 */
class PulsarTransactions {
    public static void main(String[] arguments) throws Exception {
        var client = PulsarClient.builder().serviceUrl(arguments[0]).enableTransaction(true).build();
        for (int at = 1; at < arguments.length; at++) {
            var producer =
                    client.newProducer().topic(arguments[at++]).sendTimeout(0, TimeUnit.SECONDS).create();
            for (int n = 0; at < arguments.length && !arguments[at].equals("--"); n++, at++) {
                var value = ("{\"n\": " + n + "}").getBytes();
                if (arguments[at].equals("none")) {
                    producer.send(value);
                    continue;
                }
                var transaction =
                        client.newTransaction().withTransactionTimeout(1, TimeUnit.HOURS).build().get();
                producer.newMessage(transaction).value(value).send();
                switch (arguments[at]) {
                    case "commit" -> transaction.commit().get();
                    case "abort" -> transaction.abort().get();
                    default -> System.out.println(transaction.getTxnID());
                }
            }
        }
        System.exit(0);
    }
}
