import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * An application in a consumer group, which prints each order with its partition and key. It
 * exits 0 when it has read all, and 1 at a record that it cannot read.
 */
public final class Billing {
    public static void main(String[] arguments) {
        Map<String, Object> config =
                Map.of(
                        "bootstrap.servers", arguments[0],
                        "group.id", arguments[1],
                        "auto.offset.reset", "earliest",
                        "enable.auto.commit", false,
                        "fetch.max.wait.ms", 10);
        var values = avro(new Schema.Parser().parse(arguments[3]));
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), values)) {
            consumer.subscribe(List.of(arguments[2]));
            while (!hasReadAll(consumer)) {
                for (var record : consumer.poll(Duration.ofMillis(50))) {
                    System.out.println(record.partition() + " " + record.key() + " " + record.value());
                }
                consumer.commitSync();
            }
        } catch (RecordDeserializationException poison) {
            System.out.println("stuck at " + poison.topicPartition().partition() + "@" + poison.offset());
            System.exit(1);
        }
    }

    /** Confluent's framing, for the schema with the ID 1. */
    private static Deserializer<Object> avro(Schema schema) {
        return (topic, bytes) -> {
            var prefix = ByteBuffer.wrap(bytes);
            if (prefix.get() != 0 || prefix.getInt() != 1) {
                throw new SerializationException("Unknown magic byte or schema ID");
            }
            try {
                var body = DecoderFactory.get().binaryDecoder(bytes, 5, bytes.length - 5, null);
                return new GenericDatumReader<>(schema).read(null, body);
            } catch (IOException error) {
                throw new SerializationException(error);
            }
        };
    }

    private static boolean hasReadAll(KafkaConsumer<?, ?> consumer) {
        var ends = consumer.endOffsets(consumer.assignment());
        return !ends.isEmpty()
                && ends.keySet().stream().allMatch(at -> consumer.position(at) >= ends.get(at));
    }
}
