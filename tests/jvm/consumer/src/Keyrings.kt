package checks

import java.io.File
import pqhybrid.*

fun Keyring.streamed(signature: ByteArray, context: ByteArray = byteArrayOf()) =
    verifier(context).apply { message.forEach { update(byteArrayOf(it)) } }.verify(signature)

fun policies() {
    val policy = Policy(listOf("ML-DSA-65", "x-wing"), accepted = listOf("Ed25519"))
    check(policy.algorithm("kem") == algorithm("X-Wing") && policy.accepted("signature") == listOf(algorithm("Ed25519")))
    check(listOf("X-Wing", "Ed25519", "ML-DSA-44").map(policy::permission) == listOf("use", "accept", "refuse"))
    check(!policy.requiresPostQuantum() && Policy(listOf("X-Wing"), requirePostQuantum = true).requiresPostQuantum())
    fails<PqhybridException.InvalidPolicy> { Policy(listOf("Ed25519"), requirePostQuantum = true) }
    fails<PqhybridException.InvalidPolicy> { Policy() }
    val misspelt = fails<PqhybridException.InvalidPolicy> { Policy.parse("[signature]\nuse = 'Enigma'".toByteArray()) }
    check("line 2" in misspelt.message!!)
}

fun rotation() {
    val classical = listOf("ECDSA-P256-SHA256", "DHKEM-X25519")
    val hybrid = listOf("MLDSA65-Ed25519-SHA512", "X-Wing")
    val old = Keyring.generate(Policy(classical))
    val (signature, sealed) = old.sign(message) to old.publicRing().seal(message, aad = message)
    fails<PqhybridException.WrongKind> { old.publicRing().sign(message) }

    var ring = old.withPolicy(Policy(hybrid, classical)).rotate()
    check(old.keys().size == 2 && ring.keys().map { it.state() } == listOf("former", "former", "primary", "primary"))
    check(ring.verify(message, signature).verifyingKey() == old.signingKey().publicKey())
    check(ring.streamed(signature).fingerprint().contentEquals(old.primary("signature")!!.fingerprint()))
    check(ring.streamed(ring.sign(message, message), message).state() == "primary")
    fails<PqhybridException.InvalidSignature> { ring.streamed(ring.sign(message, message)) }
    val strict = ring.withPolicy(Policy(hybrid))
    fails<PqhybridException.PolicyViolation> { strict.verify(message, signature) }
    fails<PqhybridException.PolicyViolation> { strict.streamed(signature) }
    fails<PqhybridException.PolicyViolation> { strict.open(sealed, message) }
    check(strict.verifyingKeys() == listOf(ring.signingKey().publicKey()))

    val next = DecapsulationKey.generate("X-Wing")
    ring = ring.addDecapsulationKey(next).promote(next.publicKey().fingerprint())
    val moved = ring.rewrap(sealed, message)
    ring = Keyring.parse(ring.retire(sealedFingerprint(sealed)).toBytes(), ring.policy())
    check(ring.primary("kem")!!.encapsulationKey() == next.publicKey() && ring.open(moved, message).contentEquals(message))
    fails<PqhybridException.WrongKind> { ring.primary("kem")!!.verifyingKey() }
    fails<PqhybridException.KeyNotFound> { ring.open(sealed, message) }
    fails<PqhybridException.DecryptionFailed> { ring.open(moved) }

    val partner = SigningKey.generate(hybrid[0])
    val pins = Keyring(ring.policy()).addVerifyingKey(partner.publicKey()).addEncapsulationKey(next.publicKey())
    check(pins.primary("kem") == null && !pins.verify(message, partner.sign(message)).hasPrivateKey())
    check(ring.addSigningKey(partner).verify(message, partner.sign(message)).hasPrivateKey())
}

/** Takes over the ring in the file `ring`: rotates it, moves `sealed` to the new key, and signs. */
fun keyringPeer() {
    val (policy, password) = Policy.parse(read("policy.toml")) to "password".toByteArray()
    fails<PqhybridException.PasswordRequired> { Keyring.parse(read("ring"), policy) }
    val ring = Keyring.parse(read("ring"), policy, password).rotate()
    check(ring.verify(message, read("signature")).state() == "former")
    File("ring").writeBytes(ring.toEncryptedBytes(password))
    File("sealed").writeBytes(ring.rewrap(read("sealed"), aad = message))
    File("signature").writeBytes(ring.sign(message))
}
