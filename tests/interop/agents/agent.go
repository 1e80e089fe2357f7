// The Go side of crossing.py, which describes the protocol.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

var (
	password = []byte("password")
	own      pqhybrid.PrivateKey
	peer     pqhybrid.PublicKey
)

// refusal is an error of the library's, which becomes the answer. Any other panic ends the agent.
type refusal struct{ error }

func check(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func one(result []byte, err error) [][]byte { return [][]byte{must(result, err)} }

func load[K any](
	fields [][]byte,
	fromRaw func(string, []byte) (K, error),
	parse func([]byte) (K, error),
	parseEncrypted func([]byte, []byte) (K, error),
) K {
	switch string(fields[1]) {
	case "raw":
		return must(fromRaw(string(fields[0]), fields[2]))
	case "encrypted":
		return must(parseEncrypted(fields[2], password))
	}
	return must(parse(fields[2]))
}

func export(key interface {
	ExportRaw() ([]byte, error)
	ExportDER() ([]byte, error)
	ExportPEM() ([]byte, error)
}, form []byte) [][]byte {
	switch string(form) {
	case "raw":
		return one(key.ExportRaw())
	case "der":
		return one(key.ExportDER())
	case "encrypted":
		return one(key.(pqhybrid.PrivateKey).ExportEncryptedPEM(password))
	}
	return one(key.ExportPEM())
}

func ownPublic() pqhybrid.PublicKey {
	switch key := own.(type) {
	case *pqhybrid.SigningKey:
		return key.PublicKey()
	case *pqhybrid.DecapsulationKey:
		return key.PublicKey()
	}
	return own.(*pqhybrid.AgreementKey).PublicKey()
}

func makeKey(command string, f [][]byte) {
	name := string(f[0])
	switch command + " " + string(must(pqhybrid.FindAlgorithm(name)).Kind) {
	case "generate kem":
		own = must(pqhybrid.GenerateDecapsulationKey(name))
	case "generate signature":
		own = must(pqhybrid.GenerateSigningKey(name))
	case "generate agreement":
		own = must(pqhybrid.GenerateAgreementKey(name))
	case "import_private kem":
		own = load(f, pqhybrid.NewDecapsulationKey, pqhybrid.ParseDecapsulationKey, pqhybrid.ParseEncryptedDecapsulationKey)
	case "import_private signature":
		own = load(f, pqhybrid.NewSigningKey, pqhybrid.ParseSigningKey, pqhybrid.ParseEncryptedSigningKey)
	case "import_private agreement":
		own = load(f, pqhybrid.NewAgreementKey, pqhybrid.ParseAgreementKey, pqhybrid.ParseEncryptedAgreementKey)
	case "import_public kem":
		peer = load(f, pqhybrid.NewEncapsulationKey, pqhybrid.ParseEncapsulationKey, nil)
	case "import_public signature":
		peer = load(f, pqhybrid.NewVerifyingKey, pqhybrid.ParseVerifyingKey, nil)
	case "import_public agreement":
		peer = load(f, pqhybrid.NewAgreementPublicKey, pqhybrid.ParseAgreementPublicKey, nil)
	}
}

func list() (rows [][]byte) {
	bit := map[bool]int{true: 1}
	for _, a := range pqhybrid.Algorithms() {
		rows = append(rows, fmt.Appendf(nil, "%s %s %d%d%d%d%d %d", a.Name, a.Kind, bit[a.PostQuantum],
			bit[a.Hybrid], bit[a.TLSOnly], bit[a.TakesContext], bit[a.CanStream], a.PublicKeySize))
	}
	return rows
}

func feed(stream io.Writer, message []byte) {
	for piece := range slices.Chunk(message, 333) {
		must(stream.Write(piece))
	}
}

func withContext(context []byte) *pqhybrid.SignerOptions {
	return &pqhybrid.SignerOptions{Context: string(context)}
}

func perform(command string, f [][]byte) [][]byte {
	switch command {
	case "list":
		return list()
	case "generate", "import_private", "import_public":
		makeKey(command, f)
	case "export_private":
		return export(own, f[0])
	case "export_public":
		return export(ownPublic(), f[0])
	case "export_peer":
		return export(peer, f[0])
	case "sign":
		return one(own.(*pqhybrid.SigningKey).SignMessage(nil, f[0], withContext(f[1])))
	case "sign_stream":
		signer := must(own.(*pqhybrid.SigningKey).NewSigner(withContext(f[1])))
		feed(signer, f[0])
		return one(signer.Finish())
	case "verify":
		check(peer.(*pqhybrid.VerifyingKey).Verify(f[0], f[1], withContext(f[2])))
	case "verify_stream":
		verifier := must(peer.(*pqhybrid.VerifyingKey).NewVerifier(withContext(f[2])))
		feed(verifier, f[0])
		check(verifier.Verify(f[1]))
	case "encapsulate":
		secret, ciphertext, err := peer.(*pqhybrid.EncapsulationKey).Encapsulate()
		check(err)
		return [][]byte{secret, ciphertext}
	case "decapsulate":
		return one(own.(*pqhybrid.DecapsulationKey).Decapsulate(f[0]))
	case "agree":
		return one(own.(*pqhybrid.AgreementKey).Agree(peer.(*pqhybrid.AgreementPublicKey)))
	case "hpke_seal":
		return one(pqhybrid.HPKESeal(peer.(*pqhybrid.EncapsulationKey), f[0], f[2], &pqhybrid.HPKEOptions{Info: f[1]}))
	case "hpke_open":
		return one(pqhybrid.HPKEOpen(own.(*pqhybrid.DecapsulationKey), f[0], f[2], &pqhybrid.HPKEOptions{Info: f[1]}))
	case "abe_setup":
		public, master, err := pqhybrid.ABESetup()
		check(err)
		return [][]byte{must(public.Export()), must(master.Export())}
	case "abe_issue":
		master := must(pqhybrid.ParseABEMasterKey(f[0]))
		return one(must(master.Issue(map[string]string{string(f[1]): string(f[2])})).Export())
	case "abe_encrypt":
		policy := must(pqhybrid.ParseABEPolicy(string(f[1])))
		return one(must(pqhybrid.ParseABEPublicKey(f[0])).Encrypt(policy, f[2]))
	case "abe_decrypt":
		return one(must(pqhybrid.ParseABEAttributeKey(f[0])).Decrypt(f[1]))
	default:
		panic("unknown command " + command)
	}
	return nil
}

func answer(words []string) (reply string) {
	defer func() {
		if failure := recover(); failure != nil {
			reply = "error " + failure.(refusal).Error()
		}
	}()
	var fields [][]byte
	for _, word := range words[1:] {
		fields = append(fields, must(hex.DecodeString(word[1:])))
	}
	reply = "ok"
	for _, result := range perform(words[0], fields) {
		reply += " x" + hex.EncodeToString(result)
	}
	return reply
}

func main() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<22)
	for lines.Scan() {
		fmt.Println(answer(strings.Fields(lines.Text())))
	}
}
