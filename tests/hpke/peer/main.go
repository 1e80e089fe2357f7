// Command peer answers HPKE requests, one JSON object a line, with implementations that are not ours:
// crypto/hpke in base mode, and CIRCL in PSK mode, which crypto/hpke lacks.
package main

import (
	"crypto/hpke"
	"encoding/json"
	"io"
	"log"
	"os"

	circl "github.com/cloudflare/circl/hpke"
)

type request struct {
	Operation      string // generate, send or receive
	KEM, KDF, AEAD uint16
	Key, Enc       []byte
	Info, AAD      []byte
	PSK, PSKID     []byte
	Messages       [][]byte
}

type response struct {
	Private, Public, Enc, Exported []byte
	Messages                       [][]byte
}

const exportContext, exportLength = "export", 40

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func each(messages [][]byte, step func([]byte) ([]byte, error)) (results [][]byte) {
	for _, message := range messages {
		results = append(results, must(step(message)))
	}
	return results
}

func base(in request) (out response) {
	kem := must(hpke.NewKEM(in.KEM))
	if in.Operation == "generate" {
		key := must(kem.GenerateKey())
		return response{Private: must(key.Bytes()), Public: key.PublicKey().Bytes()}
	}
	kdf, aead := must(hpke.NewKDF(in.KDF)), must(hpke.NewAEAD(in.AEAD))
	if in.Operation == "send" {
		enc, sender, err := hpke.NewSender(must(kem.NewPublicKey(in.Key)), kdf, aead, in.Info)
		check(err)
		out.Enc = enc
		out.Messages = each(in.Messages, func(m []byte) ([]byte, error) { return sender.Seal(in.AAD, m) })
		out.Exported = must(sender.Export(exportContext, exportLength))
		return out
	}
	recipient := must(hpke.NewRecipient(in.Enc, must(kem.NewPrivateKey(in.Key)), kdf, aead, in.Info))
	out.Messages = each(in.Messages, func(m []byte) ([]byte, error) { return recipient.Open(in.AAD, m) })
	out.Exported = must(recipient.Export(exportContext, exportLength))
	return out
}

func withPSK(in request) (out response) {
	suite := circl.NewSuite(circl.KEM(in.KEM), circl.KDF(in.KDF), circl.AEAD(in.AEAD))
	scheme := circl.KEM(in.KEM).Scheme()
	if in.Operation == "send" {
		sender := must(suite.NewSender(must(scheme.UnmarshalBinaryPublicKey(in.Key)), in.Info))
		enc, sealer, err := sender.SetupPSK(nil, in.PSK, in.PSKID)
		check(err)
		out.Enc = enc
		out.Messages = each(in.Messages, func(m []byte) ([]byte, error) { return sealer.Seal(m, in.AAD) })
		out.Exported = sealer.Export([]byte(exportContext), exportLength)
		return out
	}
	receiver := must(suite.NewReceiver(must(scheme.UnmarshalBinaryPrivateKey(in.Key)), in.Info))
	opener := must(receiver.SetupPSK(in.Enc, in.PSK, in.PSKID))
	out.Messages = each(in.Messages, func(m []byte) ([]byte, error) { return opener.Open(m, in.AAD) })
	out.Exported = opener.Export([]byte(exportContext), exportLength)
	return out
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var in request
		err := input.Decode(&in)
		if err == io.EOF {
			return
		}
		check(err)
		answer := base
		if in.PSK != nil {
			answer = withPSK
		}
		check(output.Encode(answer(in)))
	}
}
