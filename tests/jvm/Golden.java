import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import pqhybrid.DecapsulationKey;
import pqhybrid.Encapsulation;
import pqhybrid.PqhybridException;
import pqhybrid.SigningKey;

/** Uses two files of the folder tests/golden/keys, to show that the jar works on a platform. */
public class Golden {
    public static void main(String[] arguments) throws Exception {
        String kem = Files.readString(Path.of(arguments[0], "X-Wing.pem"));
        DecapsulationKey dk = DecapsulationKey.Companion.parse(kem.getBytes(), null);
        same(dk.decapsulate(block(kem, "CIPHERTEXT")), block(kem, "SECRET"));
        Encapsulation sent = dk.publicKey().encapsulate();
        same(dk.decapsulate(sent.getCiphertext()), sent.getSharedSecret());

        String signer = Files.readString(Path.of(arguments[0], "MLDSA65-Ed25519-SHA512.pem"));
        SigningKey sk = SigningKey.Companion.parse(signer.getBytes(), null);
        byte[] golden = "golden".getBytes(), signature = sk.sign(golden, golden);
        sk.publicKey().verify(golden, block(signer, "SIGNATURE"), golden);
        sk.publicKey().verify(golden, signature, golden);
        try {
            sk.publicKey().verify(new byte[1], signature, golden);
        } catch (PqhybridException.InvalidSignature expected) {
            System.out.printf("secret %d, ciphertext %d, signature %d%n",
                    sent.getSharedSecret().length, sent.getCiphertext().length, signature.length);
        }
    }

    static byte[] block(String text, String label) {
        return Base64.getMimeDecoder().decode(text.split("-----(BEGIN|END) " + label + "-----")[1]);
    }

    static void same(byte[] left, byte[] right) {
        if (!Arrays.equals(left, right)) throw new AssertionError("the secrets differ");
    }
}
