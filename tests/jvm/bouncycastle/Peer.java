import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.jcajce.spec.ContextParameterSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;

/** Bouncy Castle, answering lines of "operation,algorithm,hex,hex,..." with lines of hex. */
public final class Peer {
    private static final HexFormat HEX = HexFormat.of();
    private static final long HOUR = 3_600_000;

    public static void main(String[] arguments) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(",", -1);
            byte[][] values = Arrays.stream(words).skip(2).map(HEX::parseHex).toArray(byte[][]::new);
            var results = Arrays.stream(answer(words[0], words[1], values));
            System.out.println(String.join(",", results.map(HEX::formatHex).toList()));
        }
    }

    private static byte[][] answer(String operation, String name, byte[][] values) throws Exception {
        return switch (operation) {
            case "generate" -> generate(name);
            case "sign" -> new byte[][] {sign(name, values[0], values[1], values[2])};
            case "verify" -> verdict(verify(name, values[0], values[1], values[2], values[3]));
            case "certify" -> new byte[][] {certify(name, values[0], values[1], values[2])};
            case "check" -> verdict(check(values[0], values[1]));
            default -> throw new IllegalArgumentException(operation);
        };
    }

    private static byte[][] verdict(boolean valid) {
        return new byte[][] {String.valueOf(valid).getBytes()};
    }

    private static byte[][] generate(String name) throws Exception {
        KeyPair pair = KeyPairGenerator.getInstance(name, "BC").generateKeyPair();
        return new byte[][] {pair.getPrivate().getEncoded(), pair.getPublic().getEncoded()};
    }

    private static PrivateKey privateKey(String name, byte[] pkcs8) throws Exception {
        return KeyFactory.getInstance(name, "BC").generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
    }

    private static byte[] sign(String name, byte[] pkcs8, byte[] message, byte[] context) throws Exception {
        Signature signer = Signature.getInstance(name, "BC");
        signer.initSign(privateKey(name, pkcs8));
        signer.setParameter(new ContextParameterSpec(context));
        signer.update(message);
        return signer.sign();
    }

    private static boolean verify(String name, byte[] spki, byte[] message, byte[] signature, byte[] context)
            throws Exception {
        PublicKey key = KeyFactory.getInstance(name, "BC").generatePublic(new X509EncodedKeySpec(spki));
        Signature verifier = Signature.getInstance(name, "BC");
        verifier.initVerify(key);
        verifier.setParameter(new ContextParameterSpec(context));
        verifier.update(message);
        return verifier.verify(signature);
    }

    /** A certificate issued by "CN=root", which is a CA's if its subject is that name too. */
    private static byte[] certify(String name, byte[] pkcs8, byte[] spki, byte[] commonName) throws Exception {
        var issuer = new X500Name("CN=root");
        var subject = new X500Name("CN=" + new String(commonName));
        long now = System.currentTimeMillis();
        return new X509v3CertificateBuilder(
                        issuer,
                        new BigInteger(commonName),
                        new Date(now - HOUR),
                        new Date(now + HOUR),
                        subject,
                        SubjectPublicKeyInfo.getInstance(spki))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(subject.equals(issuer)))
                .build(new JcaContentSignerBuilder(name).setProvider("BC").build(privateKey(name, pkcs8)))
                .getEncoded();
    }

    private static boolean check(byte[] certificate, byte[] issuer) throws Exception {
        var verifiers = new JcaContentVerifierProviderBuilder().setProvider("BC");
        return new X509CertificateHolder(certificate)
                .isSignatureValid(verifiers.build(new X509CertificateHolder(issuer)));
    }
}
