import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Answers each line of JSON with what Avro's, Thrift's or Pulsar's Java library does. */
public class Oracles {
    static final ObjectMapper JSON = new ObjectMapper();

    public static void main(String[] arguments) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            Map<String, Object> answer;
            try {
                answer = Map.of("result", answer(JSON.readTree(line)));
            } catch (Exception error) {
                answer = Map.of("error", error.toString());
            }
            System.out.write(JSON.writeValueAsBytes(answer));
            System.out.println();
        }
    }

    static Object answer(JsonNode request) throws Exception {
        return switch (request.get("do").asText()) {
            case "avro-random" -> AvroOracle.random(request);
            case "avro-read" -> AvroOracle.read(request);
            case "avro-logical" -> AvroOracle.logical(request);
            case "thrift-read" -> ThriftOracle.read(request);
            case "thrift-compact" -> ThriftOracle.compact(request);
            case "pulsar-produce" -> PulsarProducer.produce(request);
            default -> throw new IllegalArgumentException("no such request: " + request);
        };
    }
}
