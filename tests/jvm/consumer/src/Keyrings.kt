package checks

import java.io.File
import java.time.Instant
import pqhybrid.*

fun Keyring.streamed(signature: ByteArray, context: ByteArray = byteArrayOf()) =
    verifier(context).apply { message.forEach { update(byteArrayOf(it)) } }.verify(signature)

fun policies() {
    val policy = Policy(listOf("ML-DSA-65", "x-wing"), accepted = listOf("Ed25519"))
    check(policy.algorithm("kem") == algorithm("X-Wing") && policy.accepted("signature") == listOf(algorithm("Ed25519")))
    check(listOf("X-Wing", "Ed25519", "ML-DSA-44").map(policy::permission) == listOf("use", "accept", "refuse"))
    val either = Policy.parse("encryption.use = ['X-Wing', 'DHKEM-X25519']".toByteArray())
    check(either.used("encryption").map { it.name } == listOf("X-Wing", "DHKEM-X25519"))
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

fun entries() {
    val before = Instant.ofEpochSecond(Instant.now().epochSecond)
    val key = SigningKey.generate("ML-DSA-44")
    val fingerprint = key.publicKey().fingerprint()
    val made = Keyring.generate(Policy(listOf("ML-DSA-44", "X-Wing"))).addSigningKey(key, label = "2027 Q1")
    val ring = Keyring.parse(made.toBytes(), made.policy())
    val entry = ring.verifyBy(fingerprint, message, key.sign(message))
    check(ring.format() == 2 && ring.keys().toSet() == made.keys().toSet() && entry == made.keys().last())
    check(entry.label() == "2027 Q1" && entry.kid() == null && entry.created()!! in before..Instant.now())
    check(ring.withLabel(fingerprint, "").keys().last().label() == null)
    fails<PqhybridException.InvalidInput> { ring.withLabel(fingerprint, "two\nlines") }

    check(ring.verifierBy(fingerprint).apply { update(message) }.verify(key.sign(message)) == entry)
    fails<PqhybridException.InvalidSignature> { ring.verifyBy(fingerprint, message, ring.sign(message)) }
    fails<PqhybridException.InvalidSignature> { ring.verifierBy(fingerprint).verify(ring.sign(byteArrayOf())) }
    fails<PqhybridException.KeyNotFound> { ring.retire(fingerprint).verifyBy(fingerprint, message, key.sign(message)) }
    fails<PqhybridException.InvalidInput> { ring.verifyBy(byteArrayOf(), message, key.sign(message)) }

    val (rotated, sealing) = ring.rotateRole("encryption") to ring.primary("encryption")!!
    check(rotated.primary("signature") == ring.primary("signature") && rotated.primary("kem") != sealing)
    check(ring.exportSigningKey(fingerprint).publicKey() == key.publicKey())
    check(ring.exportDecapsulationKey(sealing.fingerprint()).publicKey() == sealing.encapsulationKey())
    fails<PqhybridException.WrongKind> { ring.exportDecapsulationKey(fingerprint) }
}

/** Reads a ring of release 0.1. */
fun oldRing() {
    val old = Keyring.parse(read("plain.pem"), Policy.parse(read("policy.toml")))
    val upgraded = Keyring.parse(old.upgrade().toBytes(), old.policy())
    check(old.format() == 1 && old.toBytes().contentEquals(read("plain.pem")))
    check(upgraded.format() == 2 && upgraded.keys() == old.keys() && old.keys().all { it.created() == null })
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
