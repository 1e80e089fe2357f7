package peers

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
	"golang.org/x/crypto/ssh"
)

func TestOpenSSHKeys(t *testing.T) {
	password := []byte("secret")
	_, edwards := must2(ed25519.GenerateKey(nil))
	for _, theirs := range []crypto.Signer{edwards, must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader)), goRSAKey()} {
		line := ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(theirs.Public())))
		ours := must(pqhybrid.ParseSigningKey(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(theirs, "a comment")))))
		name := ours.Algorithm().Name
		same(t, name, must(ours.PublicKey().ExportOpenSSH()), line)
		accepted(t, name+": the line", must(pqhybrid.ParseVerifyingKey(line)).Equal(ours.PublicKey()))

		locked := pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(theirs, "", password)))
		accepted(t, name+": the locked key", must(pqhybrid.ParseEncryptedSigningKey(locked, password)).PublicKey().Equal(ours.PublicKey()))
		for _, signer := range []ssh.Signer{
			must(ssh.ParsePrivateKey(must(ours.ExportOpenSSH()))),
			must(ssh.ParsePrivateKeyWithPassphrase(must(ours.ExportEncryptedOpenSSH(password)), password)),
		} {
			same(t, name, ssh.MarshalAuthorizedKey(signer.PublicKey()), line)
			accepted(t, name+": the private half", signer.PublicKey().Verify(message, must(signer.Sign(rand.Reader, message))) == nil)
		}
	}
}
