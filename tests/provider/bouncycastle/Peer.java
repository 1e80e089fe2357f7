import java.io.FileInputStream;
import java.net.InetAddress;
import java.security.KeyStore;
import java.security.Security;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;

/**
 * A TLS client on loopback. It trusts root.pem, identifies itself with leaf.p12, and prints the
 * server's page. Usage: Peer PORT SIGNATURE_SCHEMES
 */
public class Peer {
    public static void main(String[] arguments) throws Exception {
        System.setProperty("jdk.tls.client.SignatureSchemes", arguments[1]);
        Security.insertProviderAt(new BouncyCastleProvider(), 1);
        Security.insertProviderAt(new BouncyCastleJsseProvider(), 2);

        char[] password = "secret".toCharArray();
        KeyStore identity = KeyStore.getInstance("PKCS12");
        identity.load(new FileInputStream("leaf.p12"), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX", "BCJSSE");
        keys.init(identity, password);

        KeyStore roots = KeyStore.getInstance("PKCS12");
        roots.load(null, null);
        CertificateFactory reader = CertificateFactory.getInstance("X.509");
        roots.setCertificateEntry("root", reader.generateCertificate(new FileInputStream("root.pem")));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX", "BCJSSE");
        trust.init(roots);

        SSLContext context = SSLContext.getInstance("TLS", "BCJSSE");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        int port = Integer.parseInt(arguments[0]);
        try (var socket = (SSLSocket) context.getSocketFactory().createSocket(loopback, port)) {
            socket.setEnabledProtocols(new String[] {"TLSv1.3"});
            socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes());
            socket.getInputStream().transferTo(System.out);
        }
    }
}
