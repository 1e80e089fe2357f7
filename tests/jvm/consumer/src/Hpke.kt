package checks

import java.io.File
import pqhybrid.*

fun read(name: String) = File(name).readBytes()

fun hpke() {
    val key = DecapsulationKey.generate("X-Wing")
    val options = HpkeOptions(info = message, psk = ByteArray(32) { 77 }, pskId = byteArrayOf(1))
    check("77" !in options.toString())
    val sealed = hpkeSeal(key.publicKey(), message, options = options)
    check(hpkeOpen(key, sealed, options = options).contentEquals(message))
    fails<PqhybridException.DecryptionFailed> { hpkeOpen(key, sealed, options = HpkeOptions(info = message)) }
    fails<PqhybridException.DecryptionFailed> { hpkeOpen(key, sealed, message, options) }
    fails<PqhybridException.InvalidInput> { hpkeSeal(key.publicKey(), message, options = options.copy(psk = byteArrayOf())) }
    fails<PqhybridException.InvalidInput> { hpkeSeal(key.publicKey(), message, options = options.copy(psk = null)) }
    fails<PqhybridException> { HpkeSender(key.publicKey(), HpkeOptions(aead = "DES")) }

    val sender = HpkeSender(key.publicKey(), options)
    val (first, second) = sender.seal(message) to sender.seal(byteArrayOf(), aad = message)
    val recipient = HpkeRecipient(key, sender.enc(), options)
    fails<PqhybridException.DecryptionFailed> { recipient.open(second, aad = message) }
    check(recipient.open(first).contentEquals(message) && recipient.open(second, aad = message).isEmpty())
    check(sender.export(message, 40).contentEquals(recipient.export(message, 40)))
    fails<PqhybridException.InvalidInput> { sender.export(message, -1) }
}

/** Opens the files `default` and `chosen`, and answers each in the same suite. */
fun hpkePeer() {
    val key = DecapsulationKey.parse(read("key"))
    val chosen = HpkeOptions(info = "info".toByteArray(), kdf = "HKDF-SHA384", aead = "ChaCha20-Poly1305")
    File("default").writeBytes(hpkeSeal(key.publicKey(), hpkeOpen(key, read("default")).reversedArray()))
    val opened = hpkeOpen(key, read("chosen"), options = chosen)
    File("chosen").writeBytes(hpkeSeal(key.publicKey(), opened.reversedArray(), options = chosen))
}

fun agreementPeer() {
    val peer = AgreementPublicKey.parse(read("peer"))
    val key = AgreementKey.generate(peer.algorithm().name)
    File("public").writeBytes(key.publicKey().toPem())
    File("secret").writeBytes(key.agree(peer))
}
