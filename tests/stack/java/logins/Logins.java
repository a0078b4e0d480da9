import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.security.auth.callback.Callback;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;
import org.apache.kafka.common.utils.Utils;
import software.amazon.msk.auth.iam.IAMOAuthBearerLoginCallbackHandler;

/** Says whether Java's client logs in with a file, and signs tokens with AWS's library. */
public final class Logins {
    public static void main(String[] arguments) throws Exception {
        var json = new ObjectMapper();
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            Map<String, Object> answer;
            try {
                JsonNode request = json.readTree(line);
                answer = Map.of("result", request.has("file") ? topics(request) : mskToken());
            } catch (Exception error) {
                answer = Map.of("error", Utils.stackTrace(error));
            }
            System.out.println(json.writeValueAsString(answer));
        }
    }

    private static Object topics(JsonNode request) throws Exception {
        Properties properties = Utils.loadProps(request.get("file").asText());
        String issuer = properties.getProperty("sasl.oauthbearer.token.endpoint.url", "");
        System.setProperty("org.apache.kafka.sasl.oauthbearer.allowed.urls", issuer);
        try (Admin admin = Admin.create(properties)) {
            return admin.listTopics().names().get();
        }
    }

    private static String mskToken() throws Exception {
        var handler = new IAMOAuthBearerLoginCallbackHandler();
        handler.configure(Map.of(), "OAUTHBEARER", List.of());
        var callback = new OAuthBearerTokenCallback();
        handler.handle(new Callback[] {callback});
        return callback.token().value();
    }
}
