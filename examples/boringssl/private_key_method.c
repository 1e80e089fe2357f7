/* A BoringSSL server whose private key lives in libpqhybrid, and a client that checks it.
 * They shake hands in memory. Usage: private_key_method CERTIFICATE KEY
 *
 * The key may be of any algorithm that BoringSSL has a TLS signature scheme for. */
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pqhybrid.h>
#include <stdio.h>
#include <stdlib.h>

static pqh_private_key *server_key;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s failed\n", what);
    ERR_print_errors_fp(stderr);
    exit(1);
}

static uint16_t server_scheme(void) { return pqh_alg_tls_code_point(pqh_private_key_alg(server_key)); }

static enum ssl_private_key_result_t sign(SSL *ssl, uint8_t *out, size_t *out_len, size_t max_out,
                                          uint16_t scheme, const uint8_t *message, size_t message_len) {
    (void)ssl;
    if (scheme != server_scheme()) return ssl_private_key_failure;
    pqh_status status = pqh_sign(server_key, message, message_len, NULL, 0, out, max_out, out_len);
    return status == PQH_OK ? ssl_private_key_success : ssl_private_key_failure;
}

/* Signing finishes at once and nothing here is RSA, so BoringSSL needs no other callback. */
static const SSL_PRIVATE_KEY_METHOD KEY_METHOD = {.sign = sign};

static void load_key(const char *path) {
    uint8_t text[16384];
    FILE *file = fopen(path, "rb");
    require(file != NULL, "opening the key");
    size_t len = fread(text, 1, sizeof text, file);
    fclose(file);

    pqh_bytes *detail = NULL;
    if (pqh_private_key_parse(PQH_KIND_SIGNATURE, text, len, NULL, 0, &server_key, &detail) != PQH_OK)
        fprintf(stderr, "%.*s\n", (int)pqh_bytes_len(detail), (const char *)pqh_bytes_data(detail));
    pqh_bytes_free(detail);
    OPENSSL_cleanse(text, len);
    require(server_key != NULL, "reading the key");
}

static SSL *new_server(const char *certificate) {
    uint16_t scheme = server_scheme();
    SSL_CTX *context = SSL_CTX_new(TLS_method());
    require(context && SSL_CTX_use_certificate_chain_file(context, certificate), "loading the certificate");
    require(SSL_CTX_set_signing_algorithm_prefs(context, &scheme, 1), "choosing the signature scheme");
    require(SSL_CTX_set1_groups_list(context, "X25519MLKEM768"), "choosing the group");
    SSL_CTX_set_private_key_method(context, &KEY_METHOD);

    SSL *server = SSL_new(context);
    SSL_CTX_free(context);
    require(server != NULL, "making the server");
    SSL_set_accept_state(server);
    return server;
}

static SSL *new_client(const char *trusted) {
    uint16_t scheme = server_scheme();
    SSL_CTX *context = SSL_CTX_new(TLS_method());
    require(context && SSL_CTX_load_verify_locations(context, trusted, NULL), "loading the certificate");
    require(SSL_CTX_set_verify_algorithm_prefs(context, &scheme, 1), "choosing the signature scheme");
    require(SSL_CTX_set1_groups_list(context, "X25519MLKEM768"), "choosing the group");
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);

    SSL *client = SSL_new(context);
    SSL_CTX_free(context);
    require(client && SSL_set1_host(client, "localhost"), "making the client");
    SSL_set_connect_state(client);
    return client;
}

/* Returns whether this end has finished. */
static int advance(SSL *end) {
    int result = SSL_do_handshake(end);
    require(result == 1 || SSL_get_error(end, result) == SSL_ERROR_WANT_READ, "the handshake");
    return result == 1;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s CERTIFICATE KEY\n", argv[0]);
        return 2;
    }
    load_key(argv[2]);
    SSL *server = new_server(argv[1]), *client = new_client(argv[1]);

    BIO *near, *far;
    require(BIO_new_bio_pair(&near, 1 << 16, &far, 1 << 16), "connecting the ends");
    SSL_set_bio(client, near, near);
    SSL_set_bio(server, far, far);
    for (int finished = 0; finished < 2;) {
        finished = advance(client);
        finished += advance(server);
    }
    printf("%s, group %s, signature %s\n", SSL_get_version(client), SSL_get_group_name(SSL_get_group_id(client)),
           SSL_get_signature_algorithm_name(SSL_get_peer_signature_algorithm(client), 1));

    SSL_free(client);
    SSL_free(server);
    pqh_private_key_free(server_key);
    return 0;
}
