import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.apache.pulsar.client.api.CompressionType;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.Schema;

class PulsarProducer {
    /** Has members whose JSON is not what their Avro types would suggest. */
    public static class Order {
        public long id;
        public String note;
        public List<String> tags = List.of("a");
        public Map<Integer, String> lines = Map.of(1, "pen");
        public BigDecimal price = new BigDecimal("12.50");
        public Date placed = new Date(1_700_000_000_000L);
        public char grade = 'A';
        private boolean isPaid = true;

        public boolean isPaid() {
            return isPaid;
        }
    }

    public static class Note {
        public long id;
        public String note;
    }

    /** Sends `count` messages and a null to `url`, and returns the schema's definition. */
    static String produce(JsonNode request) throws Exception {
        if (request.get("schema").asText().equals("JSON")) {
            return produce(request, Schema.JSON(Order.class), (id, note) -> {
                var order = new Order();
                order.id = id;
                order.note = note;
                return order;
            });
        }
        return produce(request, Schema.AVRO(Note.class), (id, text) -> {
            var note = new Note();
            note.id = id;
            note.note = text;
            return note;
        });
    }

    private static <T> String produce(
            JsonNode request, Schema<T> schema, BiFunction<Integer, String, T> value)
            throws Exception {
        int batch = request.get("batch").asInt();
        try (var client = PulsarClient.builder().serviceUrl(request.get("url").asText()).build();
                var producer = client.newProducer(schema)
                    .topic("notes")
                    .compressionType(CompressionType.valueOf(request.get("codec").asText()))
                    .compressionMinMsgBodySize(0)
                    .enableBatching(batch > 0)
                    .batchingMaxMessages(Math.max(batch, 1))
                    .batchingMaxPublishDelay(1, TimeUnit.MINUTES)
                    .create()) {
            for (int n = 0; n < request.get("count").asInt(); n++) {
                var message = producer.newMessage().key("key " + n).property("n", "" + n);
                message.value(value.apply(n, "Zoë ".repeat(n * 30))).sendAsync();
            }
            producer.newMessage().key("gone").value(null).sendAsync();
            producer.flush();
        }
        return schema.getSchemaInfo().getSchemaDefinition();
    }
}
