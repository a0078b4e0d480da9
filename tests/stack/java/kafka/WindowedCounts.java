import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.WindowedSerdes;

/** A Kafka Streams application that counts each key by the minute, up to a tombstone. */
final class WindowedCounts {
    private static final String PREFIX = "\0\0\0\0\1";

    static void run(Map<String, Object> config, String input, String output) throws Exception {
        var minute = Duration.ofMinutes(1);
        var bytes = Serdes.ByteArray();
        var windowed = new WindowedSerdes.TimeWindowedSerde<>(bytes, minute.toMillis());
        var ended = new CountDownLatch(1);
        var builder = new StreamsBuilder();
        var records = builder.stream(input, Consumed.with(bytes, bytes));
        records.filter((key, value) -> value == null).foreach((key, value) -> ended.countDown());
        records.filter((key, value) -> value != null)
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeWithNoGrace(minute))
                .count()
                .toStream()
                .mapValues(count -> PREFIX + "{\"count\":" + count + "}")
                .to(output, Produced.with(windowed, Serdes.String()));
        var properties = new Properties();
        properties.putAll(config);
        try (var streams = new KafkaStreams(builder.build(), properties)) {
            streams.start();
            if (!ended.await(2, TimeUnit.MINUTES)) {
                throw new TimeoutException("no tombstone in " + input);
            }
        }
    }
}
