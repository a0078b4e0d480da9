import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

/** Answers each line of JSON with what the Kafka serializer or deserializer that it names does. */
public class Serdes {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String GLUE_JSON =
        "com.amazonaws.services.schemaregistry.serializers.json.JsonDataWithSchema";

    public static void main(String[] arguments) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            Map<String, Object> answer;
            try {
                var request = JSON.readTree(line);
                answer = Map.of("result", request.has("record") ? read(request) : write(request));
            } catch (Exception error) {
                error.printStackTrace();
                answer = Map.of("error", error.toString());
            }
            System.out.write(JSON.writeValueAsBytes(answer));
            System.out.println();
        }
        // The clients leave threads behind.
        System.exit(0);
    }

    /** Returns a record in the `records` form. */
    static Object write(JsonNode request) throws Exception {
        Serializer<Object> serializer = make(request);
        serializer.configure(config(request), false);
        var headers = new RecordHeaders();
        String topic = request.get("topic").asText();
        byte[] value = serializer.serialize(topic, headers, datum(request.get("datum")));
        List<Object> listed = new ArrayList<>();
        headers.forEach(it -> listed.add(Map.of("key", it.key(), "value", it.value())));
        return Map.of("topic", topic, "headers", listed, "value", value);
    }

    static Object read(JsonNode request) throws Exception {
        Deserializer<Object> deserializer = make(request);
        deserializer.configure(config(request), false);
        var record = request.get("record");
        var headers = new RecordHeaders();
        for (var header : record.path("headers")) {
            headers.add(header.get("key").asText(), header.get("value").binaryValue());
        }
        byte[] value = record.get("value").binaryValue();
        return describe(deserializer.deserialize(request.get("topic").asText(), headers, value));
    }

    @SuppressWarnings("unchecked")
    static <T> T make(JsonNode request) throws Exception {
        return (T) Class.forName(request.get("serde").asText()).getConstructor().newInstance();
    }

    static Map<String, Object> config(JsonNode request) {
        Map<String, Object> config = new HashMap<>();
        var given = request.get("config");
        given.fieldNames().forEachRemaining(key -> config.put(key, given.get(key).asText()));
        return config;
    }

    static Object datum(JsonNode datum) throws Exception {
        var schema = datum.get("schema");
        byte[] body = datum.get("body").binaryValue();
        return switch (datum.get("format").asText()) {
            case "AVRO" -> new GenericDatumReader<>(new Schema.Parser().parse(schema.asText()))
                .read(null, DecoderFactory.get().binaryDecoder(body, null));
            case "PROTOBUF" -> DynamicMessage.parseFrom(
                message(schema.binaryValue(), datum.get("message").asText()), body);
            default -> {
                Object builder = Class.forName(GLUE_JSON)
                    .getMethod("builder", String.class, String.class)
                    .invoke(null, schema.asText(), new String(body, StandardCharsets.UTF_8));
                yield builder.getClass().getMethod("build").invoke(builder);
            }
        };
    }

    /** The message at a dotted path in the last file of a descriptor set. */
    static Descriptor message(byte[] set, String path) throws Exception {
        List<FileDescriptor> files = new ArrayList<>();
        for (var file : FileDescriptorSet.parseFrom(set).getFileList()) {
            files.add(FileDescriptor.buildFrom(file, files.toArray(FileDescriptor[]::new)));
        }
        Descriptor found = null;
        for (String name : path.split("\\.")) {
            found = found == null
                ? files.get(files.size() - 1).findMessageTypeByName(name)
                : found.findNestedTypeByName(name);
        }
        return found;
    }

    static Object describe(Object datum) throws Exception {
        if (datum instanceof Message message) {
            String name = message.getDescriptorForType().getFullName();
            return Map.of("message", name, "body", message.toByteArray());
        }
        boolean isJson = datum.getClass().getName().equals(GLUE_JSON);
        return JSON.readTree(isJson
            ? (String) datum.getClass().getMethod("getPayload").invoke(datum)
            : GenericData.get().toString(datum));
    }
}
