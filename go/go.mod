module github.com/pqhybrid/pqhybrid/go

go 1.24
