/* A benchmark worker on libssl and libcrypto. Usage: worker GROUP PROVIDER
 *
 * `handshake` is both ends of a full TLS 1.3 handshake. `exchange` is the group's part of one, by
 * the calls that libssl makes. `roots` loads the system's root certificates. The configuration must
 * give GROUP to PROVIDER. */
#include <openssl/provider.h>
#include <string.h>

#include "handshake.h"

static void exchange(const char *group) {
    unsigned char *share, ciphertext[2000], sent[100], received[100];
    size_t ciphertext_len = sizeof ciphertext, sent_len = sizeof sent, received_len = sizeof received;
    EVP_PKEY *client = NULL, *peer = NULL;

    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, group, NULL);
    CHECK(EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_keygen(context, &client) == 1);
    size_t share_len = EVP_PKEY_get1_encoded_public_key(client, &share);
    EVP_PKEY_CTX_free(context);

    context = EVP_PKEY_CTX_new_from_name(NULL, group, NULL);
    CHECK(EVP_PKEY_paramgen_init(context) == 1 && EVP_PKEY_paramgen(context, &peer) == 1);
    CHECK(EVP_PKEY_set1_encoded_public_key(peer, share, share_len) == 1);
    EVP_PKEY_CTX_free(context);

    context = EVP_PKEY_CTX_new_from_pkey(NULL, peer, NULL);
    CHECK(EVP_PKEY_encapsulate_init(context, NULL) == 1);
    CHECK(EVP_PKEY_encapsulate(context, ciphertext, &ciphertext_len, sent, &sent_len) == 1);
    EVP_PKEY_CTX_free(context);

    context = EVP_PKEY_CTX_new_from_pkey(NULL, client, NULL);
    CHECK(EVP_PKEY_decapsulate_init(context, NULL) == 1);
    CHECK(EVP_PKEY_decapsulate(context, received, &received_len, ciphertext, ciphertext_len) == 1);
    CHECK(sent_len == received_len && memcmp(sent, received, sent_len) == 0);
    EVP_PKEY_CTX_free(context);

    OPENSSL_free(share);
    EVP_PKEY_free(client);
    EVP_PKEY_free(peer);
}

static void roots(void) {
    X509_STORE *store = X509_STORE_new();
    CHECK(X509_STORE_load_file(store, X509_get_default_cert_file()));
    X509_STORE_free(store);
}

int main(int argument_count, char **arguments) {
    CHECK(argument_count == 3);
    const char *group = arguments[1];
    struct ends ends = ends_new(NULL, NULL, group);
    EVP_KEYMGMT *keys = EVP_KEYMGMT_fetch(NULL, group, NULL);
    CHECK(keys && !strcmp(OSSL_PROVIDER_get0_name(EVP_KEYMGMT_get0_provider(keys)), arguments[2]));
    EVP_KEYMGMT_free(keys);

    char operation[32];
    long count;
    while (scanf("%31s %ld", operation, &count) == 2) {
        const char *answer = "ok";
        while (count-- > 0) {
            if (!strcmp(operation, "handshake"))
                handshake(ends);
            else if (!strcmp(operation, "exchange"))
                exchange(group);
            else if (!strcmp(operation, "roots"))
                roots();
            else
                answer = "unsupported";
        }
        puts(answer);
        fflush(stdout);
    }
    ends_free(ends);
    return 0;
}
