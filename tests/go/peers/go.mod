module github.com/pqhybrid/pqhybrid/tests/go/peers

go 1.26

require (
	github.com/cloudflare/circl v1.6.5
	github.com/pqhybrid/pqhybrid/go v0.0.0
	golang.org/x/crypto v0.54.0
)

require golang.org/x/sys v0.47.0 // indirect

replace github.com/pqhybrid/pqhybrid/go => ../../../go
