import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.RandomData;

class AvroOracle {
    /** `count` random payloads of `schema`, in hex. */
    static List<String> random(JsonNode request) throws IOException {
        var schema = schema(request, "schema");
        var payloads = new ArrayList<String>();
        for (Object datum : new RandomData(schema, request.get("count").asInt(), 1L)) {
            var out = new ByteArrayOutputStream();
            write(schema, datum, EncoderFactory.get().binaryEncoder(out, null));
            payloads.add(HexFormat.of().formatHex(out.toByteArray()));
        }
        return payloads;
    }

    /** What `reader` makes of each of `writer`'s `payloads`: Avro's JSON, or why it is refused. */
    static List<Map<String, String>> read(JsonNode request) {
        Schema writer = schema(request, "writer"), reader = schema(request, "reader");
        var readings = new ArrayList<Map<String, String>>();
        for (JsonNode payload : request.get("payloads")) {
            try {
                var out = new ByteArrayOutputStream();
                Object datum = decode(writer, reader, new GenericData(), payload);
                write(reader, datum, EncoderFactory.get().jsonEncoder(reader, out));
                readings.add(Map.of("json", out.toString(StandardCharsets.UTF_8)));
            } catch (IOException | RuntimeException refusal) {
                readings.add(Map.of("refused", refusal.toString()));
            }
        }
        return readings;
    }

    /** The text of the Java object that `payload` stands for under its logical type. */
    static String logical(JsonNode request) throws IOException {
        var data = new GenericData();
        List.of(
                new Conversions.DecimalConversion(),
                new Conversions.BigDecimalConversion(),
                new Conversions.UUIDConversion(),
                new TimeConversions.DateConversion(),
                new TimeConversions.TimeMillisConversion(),
                new TimeConversions.TimeMicrosConversion(),
                new TimeConversions.TimestampMillisConversion(),
                new TimeConversions.TimestampMicrosConversion(),
                new TimeConversions.LocalTimestampMillisConversion(),
                new TimeConversions.LocalTimestampMicrosConversion())
            .forEach(data::addLogicalTypeConversion);
        var schema = schema(request, "schema");
        return decode(schema, schema, data, request.get("payload")).toString();
    }

    private static Object decode(Schema writer, Schema reader, GenericData data, JsonNode hex)
            throws IOException {
        // The resolving decoder is what every release has, and the default before 1.12.1.
        data.setFastReaderEnabled(false);
        var input = DecoderFactory.get().binaryDecoder(HexFormat.of().parseHex(hex.asText()), null);
        return new GenericDatumReader<>(writer, reader, data).read(null, input);
    }

    private static void write(Schema schema, Object datum, Encoder encoder) throws IOException {
        new GenericDatumWriter<>(schema).write(datum, encoder);
        encoder.flush();
    }

    private static Schema schema(JsonNode request, String member) {
        return new Schema.Parser().parse(request.get(member).asText());
    }
}
