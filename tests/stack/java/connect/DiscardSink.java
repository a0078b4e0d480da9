import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/** Keeps nothing. Only a sink has a dead-letter topic, and Connect's runtime comes with none. */
public class DiscardSink extends SinkConnector {
    public static class Discard extends SinkTask {
        @Override public String version() { return "0"; }
        @Override public void start(Map<String, String> settings) {}
        @Override public void put(Collection<SinkRecord> records) {}
        @Override public void stop() {}
    }

    @Override public String version() { return "0"; }
    @Override public void start(Map<String, String> settings) {}
    @Override public Class<? extends Task> taskClass() { return Discard.class; }
    @Override public List<Map<String, String>> taskConfigs(int most) { return List.of(Map.of()); }
    @Override public void stop() {}
    @Override public ConfigDef config() { return new ConfigDef(); }
}
