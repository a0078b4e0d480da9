import com.fasterxml.jackson.databind.JsonNode;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.apache.thrift.TBase;
import org.apache.thrift.TBaseHelper;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TCompactProtocol;

class ThriftOracle {
    private static final Map<Path, ClassLoader> COMPILED = new HashMap<>();

    /** What the class `type`, generated into `folder`, makes of the binary `payload`. */
    static Map<String, Object> read(JsonNode request) throws Exception {
        var struct = empty(request);
        try {
            new TDeserializer().deserialize(struct, bytes(request.get("payload")));
        } catch (TException | RuntimeException refusal) {
            return Map.of("refused", refusal.toString());
        }
        return Map.of("value", plain(struct));
    }

    /** The binary `payload` as Java writes it in the compact protocol, and reads that back. */
    static Map<String, Object> compact(JsonNode request) throws Exception {
        TBase<?, ?> first = empty(request), second = empty(request);
        new TDeserializer().deserialize(first, bytes(request.get("payload")));
        byte[] compact = new TSerializer(new TCompactProtocol.Factory()).serialize(first);
        new TDeserializer(new TCompactProtocol.Factory()).deserialize(second, compact);
        return Map.of("payload", HexFormat.of().formatHex(compact), "value", plain(second));
    }

    private static TBase<?, ?> empty(JsonNode request) throws Exception {
        var classes = compiled(Path.of(request.get("folder").asText()));
        var type = classes.loadClass(request.get("type").asText());
        return (TBase<?, ?>) type.getConstructor().newInstance();
    }

    private static byte[] bytes(JsonNode hex) {
        return HexFormat.of().parseHex(hex.asText());
    }

    private static ClassLoader compiled(Path folder) throws Exception {
        if (!COMPILED.containsKey(folder)) {
            var arguments = new ArrayList<>(List.of("-nowarn", "-proc:none", "-g:none"));
            try (var files = Files.list(folder)) {
                files.forEach(file -> arguments.add(file.toString()));
            }
            var compiler = ToolProvider.getSystemJavaCompiler();
            if (compiler.run(null, System.err, null, arguments.toArray(String[]::new)) != 0) {
                throw new IllegalStateException(folder + " does not compile");
            }
            COMPILED.put(folder, new URLClassLoader(new URL[] {folder.toUri().toURL()}));
        }
        return COMPILED.get(folder);
    }

    private static Object plain(Object value) {
        if (value instanceof TBase<?, ?> struct) {
            return members(struct);
        } else if (value instanceof Map<?, ?> map) {
            var entries = new LinkedHashMap<String, Object>();
            map.forEach((key, item) -> entries.put(name(key), plain(item)));
            return entries;
        } else if (value instanceof Collection<?> items) {
            return items.stream().map(ThriftOracle::plain).toList();
        }
        return value instanceof ByteBuffer bytes ? TBaseHelper.byteBufferToByteArray(bytes) : value;
    }

    private static String name(Object key) {
        return Oracles.JSON.valueToTree(plain(key)).asText();
    }

    private static <F extends TFieldIdEnum> Map<String, Object> members(TBase<?, F> struct) {
        var members = new LinkedHashMap<String, Object>();
        for (int id = -100; id < 100; id++) {
            F field;
            try {
                field = struct.fieldForId(id);
            } catch (IllegalArgumentException undeclared) {
                continue;
            }
            if (field != null && struct.isSet(field)) {
                members.put(field.getFieldName(), plain(struct.getFieldValue(field)));
            }
        }
        return members;
    }
}
