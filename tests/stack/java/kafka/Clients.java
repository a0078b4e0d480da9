import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Java's producer and consumer, driven by one request a line. Bytes travel as base64. */
public final class Clients {
    record Header(String key, byte[] value) {}

    /** A line of the `records` form. */
    record Row(
            Integer partition,
            Long offset,
            Long timestamp,
            List<Header> headers,
            byte[] key,
            byte[] value) {}

    record Request(
            String action,
            Map<String, Object> config,
            String topic,
            List<Row> rows,
            String transaction,
            String output,
            int most) {}

    private final Map<String, KafkaProducer<byte[], byte[]>> open = new HashMap<>();

    public static void main(String[] arguments) throws Exception {
        var json = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var clients = new Clients();
        for (String line; (line = input.readLine()) != null; ) {
            Map<String, Object> answer;
            try {
                Object result = clients.serve(json.readValue(line, Request.class));
                answer = Collections.singletonMap("result", result);
            } catch (Exception error) {
                answer = Map.of("error", error.toString());
            }
            System.out.println(json.writeValueAsString(answer));
        }
        System.exit(0);
    }

    private Object serve(Request request) throws Exception {
        switch (request.action) {
            case "produce" -> {
                try (var producer = producer(request.config)) {
                    send(producer, request);
                }
            }
            case "begin" -> {
                request.config.put("transactional.id", request.transaction);
                var producer = producer(request.config);
                open.put(request.transaction, producer);
                producer.initTransactions();
                producer.beginTransaction();
                send(producer, request);
            }
            case "commit" -> {
                try (var producer = open.remove(request.transaction)) {
                    producer.commitTransaction();
                }
            }
            case "abort" -> {
                try (var producer = open.remove(request.transaction)) {
                    producer.abortTransaction();
                }
            }
            case "consume" -> {
                return consume(request);
            }
            case "process" -> {
                return process(request);
            }
            case "count-by-minute" -> WindowedCounts.run(request.config, request.topic, request.output);
            default -> throw new IllegalArgumentException(request.action);
        }
        return null;
    }

    private static KafkaProducer<byte[], byte[]> producer(Map<String, Object> config) {
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    private static void send(KafkaProducer<byte[], byte[]> producer, Request request)
            throws Exception {
        var sent = new ArrayList<Future<?>>();
        for (Row row : request.rows) {
            var record =
                    new ProducerRecord<>(
                            request.topic, row.partition, row.timestamp, row.key, row.value);
            row.headers.forEach(header -> record.headers().add(header.key, header.value));
            sent.add(producer.send(record));
        }
        producer.flush();
        for (Future<?> acknowledgement : sent) {
            acknowledgement.get();
        }
    }

    private static List<Row> consume(Request request) {
        var bytes = new ByteArrayDeserializer();
        try (var consumer = new KafkaConsumer<>(request.config, bytes, bytes)) {
            var partitions =
                    consumer.partitionsFor(request.topic).stream()
                            .map(info -> new TopicPartition(info.topic(), info.partition()))
                            .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            var ends = consumer.endOffsets(partitions);
            var rows = new ArrayList<Row>();
            while (partitions.stream().anyMatch(at -> consumer.position(at) < ends.get(at))) {
                consumer.poll(Duration.ofMillis(50)).forEach(record -> rows.add(row(record)));
            }
            return rows;
        }
    }

    /** An application in a consumer group, which commits what it has processed as it stops. */
    private static List<Row> process(Request request) {
        var bytes = new ByteArrayDeserializer();
        try (var consumer = new KafkaConsumer<>(request.config, bytes, bytes)) {
            consumer.subscribe(List.of(request.topic));
            var rows = new ArrayList<Row>();
            while (rows.size() < request.most && !hasReadAll(consumer)) {
                consumer.poll(Duration.ofMillis(50)).forEach(record -> rows.add(row(record)));
            }
            consumer.commitSync();
            return rows;
        }
    }

    private static boolean hasReadAll(KafkaConsumer<?, ?> consumer) {
        var ends = consumer.endOffsets(consumer.assignment());
        return !ends.isEmpty()
                && ends.keySet().stream().allMatch(at -> consumer.position(at) >= ends.get(at));
    }

    private static Row row(ConsumerRecord<byte[], byte[]> record) {
        var headers = new ArrayList<Header>();
        record.headers().forEach(h -> headers.add(new Header(h.key(), h.value())));
        return new Row(
                record.partition(),
                record.offset(),
                record.timestamp(),
                headers,
                record.key(),
                record.value());
    }
}
