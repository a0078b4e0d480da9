import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The benchmark's peer: copies a topic in transactions of a second, and adds a number to each
 * value's schema ID. Arguments: SOURCE TOPIC TARGET TOPIC NUMBER.
 */
public final class Copier {
    public static void main(String[] arguments) {
        var reading = new HashMap<String, Object>();
        reading.put("bootstrap.servers", arguments[0]);
        reading.put("isolation.level", "read_committed");
        reading.put("max.poll.records", 5000);
        var writing = new HashMap<String, Object>();
        writing.put("bootstrap.servers", arguments[2]);
        writing.put("transactional.id", arguments[3]);
        writing.put("compression.type", "lz4");
        writing.put("batch.size", 256 << 10);
        writing.put("linger.ms", 20);
        var in = new ByteArrayDeserializer();
        var out = new ByteArraySerializer();
        try (var consumer = new KafkaConsumer<>(reading, in, in);
                var producer = new KafkaProducer<>(writing, out, out)) {
            List<TopicPartition> partitions =
                    consumer.partitionsFor(arguments[1]).stream()
                            .map(info -> new TopicPartition(info.topic(), info.partition()))
                            .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            int shift = Integer.parseInt(arguments[4]);
            producer.initTransactions();
            producer.beginTransaction();
            long began = System.currentTimeMillis();
            while (partitions.stream().anyMatch(at -> consumer.position(at) < ends.get(at))) {
                for (var record : consumer.poll(Duration.ofMillis(100))) {
                    var value = ByteBuffer.wrap(record.value());
                    value.putInt(1, value.getInt(1) + shift);
                    producer.send(
                            new ProducerRecord<>(
                                    arguments[3],
                                    record.partition(),
                                    record.timestamp(),
                                    record.key(),
                                    record.value(),
                                    record.headers()));
                }
                if (System.currentTimeMillis() - began > 1000) {
                    producer.commitTransaction();
                    producer.beginTransaction();
                    began = System.currentTimeMillis();
                }
            }
            producer.commitTransaction();
        }
    }
}
