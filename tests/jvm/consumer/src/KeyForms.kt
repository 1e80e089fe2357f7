package checks

import java.io.File
import pqhybrid.*

/** Reads the OpenSSH key `id` and the JWK set `set`, and writes them in every new form. */
fun keyForms() {
    val password = "password".toByteArray()
    val key = SigningKey.parseAs("Ed25519", read("id"), password)
    check(key.publicKey() == VerifyingKey.parse(read("id.pub")))
    fails<PqhybridException.WrongKind> { VerifyingKey.parseAs("ML-DSA-44", read("id.pub")) }
    fails<PqhybridException.Unsupported> { SigningKey.generate("Ed25519-Dilithium2").toJwk() }
    val pins = Keyring.parse(read("set"), Policy(accepted = listOf("ECDSA-P256-SHA256", "Ed25519")))
    check(pins.keys().single().kid() == "theirs")
    val files = mapOf(
        "plain" to key.toOpenssh(),
        "locked" to key.toEncryptedOpenssh(password),
        "line" to key.publicKey().toOpenssh(),
        "private.jwk" to key.toJwk(),
        "public.jwk" to key.publicKey().toJwk(),
        "set" to pins.addSigningKey(key).toJwks(),
    )
    files.forEach { (name, data) -> File(name).writeBytes(data) }
}

/** Signs with the RSA key in `key`, under each padding. */
fun rsa() {
    val pss = SigningKey.parseAs("RSA-PSS-SHA256", read("key"))
    VerifyingKey.parseAs("RSA-PSS-SHA256", read("public")).verify(message, read("pss"))
    fails<PqhybridException.InvalidSignature> { VerifyingKey.parse(read("public")).verify(message, read("pss")) }
    File("pss").writeBytes(pss.sign(message))
    File("pkcs15").writeBytes(SigningKey.parse(read("key")).sign(message))
}
