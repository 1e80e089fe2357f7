/* A full TLS 1.3 handshake between two ends in memory, for the tests and the benchmark. */
#ifndef HANDSHAKE_H
#define HANDSHAKE_H

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                \
            ERR_print_errors_fp(stderr);                                                           \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

struct ends {
    SSL_CTX *client, *server;
};

/* Both ends have only `group`. The client verifies the server's ECDSA P-256 certificate. */
static struct ends ends_new(OSSL_LIB_CTX *library, const char *properties, const char *group) {
    struct ends ends = {SSL_CTX_new_ex(library, properties, TLS_client_method()),
                        SSL_CTX_new_ex(library, properties, TLS_server_method())};
    EVP_PKEY *key = EVP_PKEY_Q_keygen(library, NULL, "EC", "P-256");
    X509 *certificate = X509_new_ex(library, NULL);
    X509_NAME *name = X509_NAME_new();
    CHECK(ends.client && ends.server && key && certificate && name);

    CHECK(X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"localhost",
                                     -1, -1, 0));
    CHECK(X509_set_subject_name(certificate, name) && X509_set_issuer_name(certificate, name));
    CHECK(X509_gmtime_adj(X509_getm_notBefore(certificate), -60));
    CHECK(X509_gmtime_adj(X509_getm_notAfter(certificate), 86400));
    CHECK(X509_set_pubkey(certificate, key) && X509_sign(certificate, key, EVP_sha256()));

    CHECK(SSL_CTX_use_certificate(ends.server, certificate));
    CHECK(SSL_CTX_use_PrivateKey(ends.server, key));
    CHECK(SSL_CTX_set_num_tickets(ends.server, 0));
    CHECK(X509_STORE_add_cert(SSL_CTX_get_cert_store(ends.client), certificate));
    SSL_CTX_set_verify(ends.client, SSL_VERIFY_PEER, NULL);
    CHECK(SSL_CTX_set_min_proto_version(ends.client, TLS1_3_VERSION));
    CHECK(SSL_CTX_set1_groups_list(ends.client, group));
    CHECK(SSL_CTX_set1_groups_list(ends.server, group));

    X509_NAME_free(name);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return ends;
}

static inline void ends_free(struct ends ends) {
    SSL_CTX_free(ends.client);
    SSL_CTX_free(ends.server);
}

static void handshake(struct ends ends) {
    SSL *client = SSL_new(ends.client), *server = SSL_new(ends.server);
    BIO *client_io, *server_io;
    CHECK(client && server && BIO_new_bio_pair(&client_io, 0, &server_io, 0));
    SSL_set_bio(client, client_io, client_io);
    SSL_set_bio(server, server_io, server_io);
    CHECK(SSL_get_error(client, SSL_connect(client)) == SSL_ERROR_WANT_READ);
    CHECK(SSL_get_error(server, SSL_accept(server)) == SSL_ERROR_WANT_READ);
    CHECK(SSL_connect(client) == 1);
    CHECK(SSL_accept(server) == 1);
    SSL_free(client);
    SSL_free(server);
}

#endif
