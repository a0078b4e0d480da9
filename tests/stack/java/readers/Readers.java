import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.ExtensionRegistryLite;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.thrift.TBase;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.protocol.TSimpleJSONProtocol;
import org.apache.thrift.transport.TMemoryInputTransport;

/**
 * The benchmark's orders to JSON Lines, with each format's own reader and its own JSON writer.
 * Each line of input names a format, a file and an output, and is answered with the CPU seconds
 * that took. The classes that protoc and thrift generate must be on the class path.
 */
public final class Readers {
  public static void main(String[] arguments) throws Exception {
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      JsonNode request = new ObjectMapper().readTree(line);
      Duration before = cpuTime();
      byte[] records = Files.readAllBytes(Path.of(request.get("file").asText()));
      var file = new FileOutputStream(request.get("output").asText());
      try (var out = new BufferedOutputStream(file, 128 << 10)) {
        switch (request.get("format").asText()) {
          case "avro" -> avro(records, out);
          case "protobuf" -> protobuf(records, out);
          case "thrift-binary" -> thrift(new TBinaryProtocol.Factory(), records, out);
          case "thrift-compact" -> thrift(new TCompactProtocol.Factory(), records, out);
          default -> throw new IllegalArgumentException(line);
        }
      }
      System.out.println("{\"result\": " + cpuTime().minus(before).toNanos() / 1e9 + "}");
    }
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static void avro(byte[] container, OutputStream out) throws Exception {
    var input = new SeekableByteArrayInput(container);
    try (var reader = new DataFileReader<Object>(input, new GenericDatumReader<>())) {
      var writer = new GenericDatumWriter<Object>(reader.getSchema());
      var json = EncoderFactory.get().jsonEncoder(reader.getSchema(), out);
      for (Object order = null; reader.hasNext(); ) {
        order = reader.next(order);
        writer.write(order, json);
      }
      json.flush();
    }
  }

  private static void protobuf(byte[] delimited, OutputStream out) throws Exception {
    var type = Class.forName("kitchen.OrderOuterClass$Order");
    var parser = ((Message) type.getMethod("getDefaultInstance").invoke(null)).getParserForType();
    var printer = JsonFormat.printer().omittingInsignificantWhitespace();
    var input = CodedInputStream.newInstance(delimited);
    while (!input.isAtEnd()) {
      Message order = input.readMessage(parser, ExtensionRegistryLite.getEmptyRegistry());
      out.write(printer.print(order).getBytes(StandardCharsets.UTF_8));
      out.write('\n');
    }
  }

  private static void thrift(TProtocolFactory protocols, byte[] structs, OutputStream out)
      throws Exception {
    var order = (TBase<?, ?>) Class.forName("Order").getConstructor().newInstance();
    var json = new TSerializer(new TSimpleJSONProtocol.Factory());
    var anySize = TConfiguration.custom().setMaxMessageSize(Integer.MAX_VALUE).build();
    var input = new TMemoryInputTransport(anySize, structs);
    var protocol = protocols.getProtocol(input);
    while (input.getBytesRemainingInBuffer() > 0) {
      order.clear();
      order.read(protocol);
      out.write(json.serialize(order));
      out.write('\n');
    }
  }
}
