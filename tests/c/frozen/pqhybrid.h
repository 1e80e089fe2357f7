/* The header of release 0.1.0, without its comments. It never changes. */

#ifndef PQHYBRID_H
#define PQHYBRID_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#if defined(__GNUC__) || defined(__clang__)
#define PQH_MUST_USE __attribute__((warn_unused_result))
#else
#define PQH_MUST_USE
#endif
#define PQH_KIND_KEM 1
#define PQH_KIND_SIGNATURE 2
#define PQH_KIND_AGREEMENT 3
#define PQH_ALG_STANDARD 1
#define PQH_ALG_DRAFT 2
#define PQH_ALG_LEGACY 3
#define PQH_FORMAT_RAW 1
#define PQH_FORMAT_DER 2
#define PQH_FORMAT_PEM 3
#define PQH_PERMISSION_REFUSE 0
#define PQH_PERMISSION_ACCEPT 1
#define PQH_PERMISSION_USE 2
#define PQH_KEY_STAGED 1
#define PQH_KEY_PRIMARY 2
#define PQH_KEY_FORMER 3
#define PQH_ABE_AUDIT_UNKNOWN 0
#define PQH_ABE_AUDIT_WEAK 1
#define PQH_ABE_AUDIT_SOUND 2
typedef struct pqh_abe_attribute_key pqh_abe_attribute_key;
typedef struct pqh_abe_master_key pqh_abe_master_key;
typedef struct pqh_abe_policy pqh_abe_policy;
typedef struct pqh_abe_public_key pqh_abe_public_key;
typedef struct pqh_alg pqh_alg;
typedef struct pqh_bytes pqh_bytes;
typedef struct pqh_hpke_options pqh_hpke_options;
typedef struct pqh_hpke_recipient pqh_hpke_recipient;
typedef struct pqh_hpke_sender pqh_hpke_sender;
typedef struct pqh_keyring pqh_keyring;
typedef struct pqh_policy pqh_policy;
typedef struct pqh_private_key pqh_private_key;
typedef struct pqh_public_key pqh_public_key;
typedef struct pqh_signer pqh_signer;
typedef struct pqh_verifier pqh_verifier;
typedef int32_t pqh_status;
#define PQH_OK 0
#define PQH_ERR_NULL_POINTER 1
#define PQH_ERR_BUFFER_TOO_SMALL 2
#define PQH_ERR_UNKNOWN_ALGORITHM 3
#define PQH_ERR_WRONG_KIND 4
#define PQH_ERR_INVALID_KEY 5
#define PQH_ERR_INVALID_SIGNATURE 6
#define PQH_ERR_DECRYPTION_FAILED 7
#define PQH_ERR_INVALID_INPUT 8
#define PQH_ERR_UNSUPPORTED 9
#define PQH_ERR_PASSWORD_REQUIRED 10
#define PQH_ERR_WRONG_PASSWORD 11
#define PQH_ERR_LIMIT_EXCEEDED 12
#define PQH_ERR_INVALID_POLICY 13
#define PQH_ERR_POLICY_VIOLATION 14
#define PQH_ERR_KEY_NOT_FOUND 15
#define PQH_ERR_RANDOMNESS 16
#define PQH_ERR_INTERNAL 17
#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
const char *pqh_status_message(pqh_status status);
const char *pqh_version(void);
const uint8_t *pqh_bytes_data(const pqh_bytes *bytes);
size_t pqh_bytes_len(const pqh_bytes *bytes);
void pqh_bytes_free(pqh_bytes *bytes);
size_t pqh_alg_count(void);
const pqh_alg *pqh_alg_at(size_t index);
PQH_MUST_USE pqh_status pqh_alg_find(const char *name, const pqh_alg **out, pqh_bytes **detail);
const char *pqh_alg_name(const pqh_alg *alg);
uint32_t pqh_alg_kind(const pqh_alg *alg);
uint32_t pqh_alg_status(const pqh_alg *alg);
const char *pqh_alg_oid(const pqh_alg *alg);
uint16_t pqh_alg_tls_code_point(const pqh_alg *alg);
uint16_t pqh_alg_hpke_id(const pqh_alg *alg);
uint8_t pqh_alg_nist_category(const pqh_alg *alg);
bool pqh_alg_is_post_quantum(const pqh_alg *alg);
bool pqh_alg_is_hybrid(const pqh_alg *alg);
bool pqh_alg_is_tls_only(const pqh_alg *alg);
bool pqh_alg_takes_context(const pqh_alg *alg);
bool pqh_alg_can_stream(const pqh_alg *alg);
size_t pqh_alg_public_key_len(const pqh_alg *alg);
size_t pqh_alg_private_key_len(const pqh_alg *alg);
size_t pqh_alg_max_signature_len(const pqh_alg *alg);
size_t pqh_alg_ciphertext_len(const pqh_alg *alg);
size_t pqh_alg_shared_secret_len(const pqh_alg *alg);
PQH_MUST_USE pqh_status pqh_private_key_generate(const pqh_alg *alg, pqh_private_key **out);
PQH_MUST_USE
pqh_status pqh_private_key_from_raw(const pqh_alg *alg,
                                    const uint8_t *raw,
                                    size_t raw_len,
                                    pqh_private_key **out,
                                    pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_private_key_parse(uint32_t kind,
                                 const uint8_t *data,
                                 size_t data_len,
                                 const uint8_t *password,
                                 size_t password_len,
                                 pqh_private_key **out,
                                 pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_private_key_export(const pqh_private_key *key,
                                  uint32_t format,
                                  pqh_bytes **out);
PQH_MUST_USE
pqh_status pqh_private_key_export_encrypted(const pqh_private_key *key,
                                            uint32_t format,
                                            const uint8_t *password,
                                            size_t password_len,
                                            pqh_bytes **out);
PQH_MUST_USE pqh_status pqh_private_key_public(const pqh_private_key *key, pqh_public_key **out);
const pqh_alg *pqh_private_key_alg(const pqh_private_key *key);
void pqh_private_key_free(pqh_private_key *key);
PQH_MUST_USE
pqh_status pqh_public_key_from_raw(const pqh_alg *alg,
                                   const uint8_t *raw,
                                   size_t raw_len,
                                   pqh_public_key **out,
                                   pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_public_key_parse(uint32_t kind,
                                const uint8_t *data,
                                size_t data_len,
                                pqh_public_key **out,
                                pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_public_key_export(const pqh_public_key *key,
                                 uint32_t format,
                                 pqh_bytes **out);
PQH_MUST_USE
pqh_status pqh_public_key_fingerprint(const pqh_public_key *key,
                                      uint8_t *out,
                                      size_t out_cap,
                                      size_t *out_len);
const pqh_alg *pqh_public_key_alg(const pqh_public_key *key);
void pqh_public_key_free(pqh_public_key *key);
PQH_MUST_USE
pqh_status pqh_encapsulate(const pqh_public_key *key,
                           uint8_t *secret,
                           size_t secret_cap,
                           size_t *secret_len,
                           uint8_t *ct,
                           size_t ct_cap,
                           size_t *ct_len);
PQH_MUST_USE
pqh_status pqh_decapsulate(const pqh_private_key *key,
                           const uint8_t *ct,
                           size_t ct_len,
                           uint8_t *secret,
                           size_t secret_cap,
                           size_t *secret_len);
PQH_MUST_USE
pqh_status pqh_agree(const pqh_private_key *key,
                     const pqh_public_key *peer,
                     uint8_t *secret,
                     size_t secret_cap,
                     size_t *secret_len);
PQH_MUST_USE
pqh_status pqh_sign(const pqh_private_key *key,
                    const uint8_t *msg,
                    size_t msg_len,
                    const uint8_t *ctx,
                    size_t ctx_len,
                    uint8_t *sig,
                    size_t sig_cap,
                    size_t *sig_len);
PQH_MUST_USE
pqh_status pqh_verify(const pqh_public_key *key,
                      const uint8_t *msg,
                      size_t msg_len,
                      const uint8_t *ctx,
                      size_t ctx_len,
                      const uint8_t *sig,
                      size_t sig_len);
PQH_MUST_USE
pqh_status pqh_sign_digest(const pqh_private_key *key,
                           const uint8_t *digest,
                           size_t digest_len,
                           uint8_t *sig,
                           size_t sig_cap,
                           size_t *sig_len);
PQH_MUST_USE
pqh_status pqh_verify_digest(const pqh_public_key *key,
                             const uint8_t *digest,
                             size_t digest_len,
                             const uint8_t *sig,
                             size_t sig_len);
PQH_MUST_USE
pqh_status pqh_ecdsa_der_to_p1363(const pqh_alg *alg,
                                  const uint8_t *sig,
                                  size_t sig_len,
                                  uint8_t *out,
                                  size_t out_cap,
                                  size_t *out_len);
PQH_MUST_USE
pqh_status pqh_ecdsa_p1363_to_der(const pqh_alg *alg,
                                  const uint8_t *sig,
                                  size_t sig_len,
                                  uint8_t *out,
                                  size_t out_cap,
                                  size_t *out_len);
PQH_MUST_USE
pqh_status pqh_signer_new(const pqh_private_key *key,
                          const uint8_t *ctx,
                          size_t ctx_len,
                          pqh_signer **out,
                          pqh_bytes **detail);
PQH_MUST_USE pqh_status pqh_signer_update(pqh_signer *signer, const uint8_t *data, size_t data_len);
PQH_MUST_USE
pqh_status pqh_signer_finish(pqh_signer *signer,
                             uint8_t *sig,
                             size_t sig_cap,
                             size_t *sig_len);
void pqh_signer_free(pqh_signer *signer);
PQH_MUST_USE
pqh_status pqh_verifier_new(const pqh_public_key *key,
                            const uint8_t *ctx,
                            size_t ctx_len,
                            pqh_verifier **out,
                            pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_verifier_update(pqh_verifier *verifier,
                               const uint8_t *data,
                               size_t data_len);
PQH_MUST_USE
pqh_status pqh_verifier_verify(pqh_verifier *verifier,
                               const uint8_t *sig,
                               size_t sig_len);
void pqh_verifier_free(pqh_verifier *verifier);
const pqh_hpke_options *pqh_hpke_options_default(void);
PQH_MUST_USE
pqh_status pqh_hpke_options_new(const char *kdf,
                                const char *aead,
                                const uint8_t *psk,
                                size_t psk_len,
                                const uint8_t *psk_id,
                                size_t psk_id_len,
                                pqh_hpke_options **out,
                                pqh_bytes **detail);
void pqh_hpke_options_free(pqh_hpke_options *options);
PQH_MUST_USE
pqh_status pqh_hpke_seal(const pqh_public_key *key,
                         const pqh_hpke_options *options,
                         const uint8_t *info,
                         size_t info_len,
                         const uint8_t *plaintext,
                         size_t plaintext_len,
                         const uint8_t *aad,
                         size_t aad_len,
                         uint8_t *sealed,
                         size_t sealed_cap,
                         size_t *sealed_len,
                         pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_hpke_open(const pqh_private_key *key,
                         const pqh_hpke_options *options,
                         const uint8_t *info,
                         size_t info_len,
                         const uint8_t *sealed,
                         size_t sealed_len,
                         const uint8_t *aad,
                         size_t aad_len,
                         uint8_t *plaintext,
                         size_t plaintext_cap,
                         size_t *plaintext_len,
                         pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_hpke_sender_new(const pqh_public_key *key,
                               const pqh_hpke_options *options,
                               const uint8_t *info,
                               size_t info_len,
                               uint8_t *enc,
                               size_t enc_cap,
                               size_t *enc_len,
                               pqh_hpke_sender **out,
                               pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_hpke_sender_seal(pqh_hpke_sender *sender,
                                const uint8_t *plaintext,
                                size_t plaintext_len,
                                const uint8_t *aad,
                                size_t aad_len,
                                uint8_t *ct,
                                size_t ct_cap,
                                size_t *ct_len);
PQH_MUST_USE
pqh_status pqh_hpke_sender_export(const pqh_hpke_sender *sender,
                                  const uint8_t *context,
                                  size_t context_len,
                                  size_t len,
                                  pqh_bytes **out);
void pqh_hpke_sender_free(pqh_hpke_sender *sender);
PQH_MUST_USE
pqh_status pqh_hpke_recipient_new(const pqh_private_key *key,
                                  const pqh_hpke_options *options,
                                  const uint8_t *info,
                                  size_t info_len,
                                  const uint8_t *enc,
                                  size_t enc_len,
                                  pqh_hpke_recipient **out,
                                  pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_hpke_recipient_open(pqh_hpke_recipient *recipient,
                                   const uint8_t *ct,
                                   size_t ct_len,
                                   const uint8_t *aad,
                                   size_t aad_len,
                                   uint8_t *plaintext,
                                   size_t plaintext_cap,
                                   size_t *plaintext_len);
PQH_MUST_USE
pqh_status pqh_hpke_recipient_export(const pqh_hpke_recipient *recipient,
                                     const uint8_t *context,
                                     size_t context_len,
                                     size_t len,
                                     pqh_bytes **out);
void pqh_hpke_recipient_free(pqh_hpke_recipient *recipient);
PQH_MUST_USE
pqh_status pqh_policy_parse(const char *text,
                            size_t text_len,
                            pqh_policy **out,
                            pqh_bytes **detail);
const pqh_alg *pqh_policy_alg(const pqh_policy *policy, uint32_t kind);
uint32_t pqh_policy_permission(const pqh_policy *policy, const pqh_alg *alg);
bool pqh_policy_requires_post_quantum(const pqh_policy *policy);
void pqh_policy_free(pqh_policy *policy);
PQH_MUST_USE pqh_status pqh_keyring_new(const pqh_policy *policy, pqh_keyring **out);
PQH_MUST_USE
pqh_status pqh_keyring_generate(const pqh_policy *policy,
                                pqh_keyring **out,
                                pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_parse(const pqh_policy *policy,
                             const uint8_t *data,
                             size_t data_len,
                             const uint8_t *password,
                             size_t password_len,
                             pqh_keyring **out,
                             pqh_bytes **detail);
PQH_MUST_USE pqh_status pqh_keyring_export(const pqh_keyring *ring, pqh_bytes **out);
PQH_MUST_USE
pqh_status pqh_keyring_export_encrypted(const pqh_keyring *ring,
                                        const uint8_t *password,
                                        size_t password_len,
                                        pqh_bytes **out);
PQH_MUST_USE pqh_status pqh_keyring_public(const pqh_keyring *ring, pqh_keyring **out);
PQH_MUST_USE
pqh_status pqh_keyring_with_policy(const pqh_keyring *ring,
                                   const pqh_policy *policy,
                                   pqh_keyring **out);
size_t pqh_keyring_key_count(const pqh_keyring *ring);
PQH_MUST_USE
pqh_status pqh_keyring_key_at(const pqh_keyring *ring,
                              size_t index,
                              pqh_public_key **out);
uint32_t pqh_keyring_key_state(const pqh_keyring *ring, size_t index);
bool pqh_keyring_has_private_key(const pqh_keyring *ring, size_t index);
PQH_MUST_USE
pqh_status pqh_keyring_add(const pqh_keyring *ring,
                           const pqh_private_key *key,
                           pqh_keyring **out,
                           pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_add_public(const pqh_keyring *ring,
                                  const pqh_public_key *key,
                                  pqh_keyring **out,
                                  pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_promote(const pqh_keyring *ring,
                               const uint8_t *fingerprint,
                               size_t fingerprint_len,
                               pqh_keyring **out,
                               pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_retire(const pqh_keyring *ring,
                              const uint8_t *fingerprint,
                              size_t fingerprint_len,
                              pqh_keyring **out,
                              pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_rotate(const pqh_keyring *ring,
                              pqh_keyring **out,
                              pqh_bytes **detail);
void pqh_keyring_free(pqh_keyring *ring);
PQH_MUST_USE
pqh_status pqh_keyring_sign(const pqh_keyring *ring,
                            const uint8_t *msg,
                            size_t msg_len,
                            const uint8_t *ctx,
                            size_t ctx_len,
                            uint8_t *sig,
                            size_t sig_cap,
                            size_t *sig_len,
                            pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_verify(const pqh_keyring *ring,
                              const uint8_t *msg,
                              size_t msg_len,
                              const uint8_t *ctx,
                              size_t ctx_len,
                              const uint8_t *sig,
                              size_t sig_len,
                              size_t *index,
                              pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_signing_key(const pqh_keyring *ring,
                                   pqh_private_key **out,
                                   pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_seal(const pqh_keyring *ring,
                            const uint8_t *plaintext,
                            size_t plaintext_len,
                            const uint8_t *aad,
                            size_t aad_len,
                            uint8_t *sealed,
                            size_t sealed_cap,
                            size_t *sealed_len,
                            pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_open(const pqh_keyring *ring,
                            const uint8_t *sealed,
                            size_t sealed_len,
                            const uint8_t *aad,
                            size_t aad_len,
                            uint8_t *plaintext,
                            size_t plaintext_cap,
                            size_t *plaintext_len,
                            pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_rewrap(const pqh_keyring *ring,
                              const uint8_t *sealed,
                              size_t sealed_len,
                              const uint8_t *aad,
                              size_t aad_len,
                              uint8_t *out,
                              size_t out_cap,
                              size_t *out_len,
                              pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_keyring_sealed_fingerprint(const uint8_t *sealed,
                                          size_t sealed_len,
                                          uint8_t *out,
                                          size_t out_cap,
                                          size_t *out_len,
                                          pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_abe_setup(pqh_abe_public_key **public_key,
                         pqh_abe_master_key **master_key);
PQH_MUST_USE
pqh_status pqh_abe_issue(const pqh_abe_master_key *key,
                         const char *const *labels,
                         const char *const *values,
                         size_t count,
                         pqh_abe_attribute_key **out,
                         pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_abe_encrypt(const pqh_abe_public_key *key,
                           const pqh_abe_policy *policy,
                           const uint8_t *plaintext,
                           size_t plaintext_len,
                           uint8_t *ct,
                           size_t ct_cap,
                           size_t *ct_len,
                           pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_abe_decrypt(const pqh_abe_attribute_key *key,
                           const uint8_t *ct,
                           size_t ct_len,
                           uint8_t *plaintext,
                           size_t plaintext_cap,
                           size_t *plaintext_len);
PQH_MUST_USE
pqh_status pqh_abe_can_decrypt(const pqh_abe_attribute_key *key,
                               const uint8_t *ct,
                               size_t ct_len,
                               bool *out,
                               pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_abe_audit(const pqh_abe_attribute_key *key,
                         const uint8_t *ct,
                         size_t ct_len,
                         uint32_t *out,
                         pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_abe_public_key_parse(const uint8_t *data,
                                    size_t data_len,
                                    pqh_abe_public_key **out,
                                    pqh_bytes **detail);
PQH_MUST_USE pqh_status pqh_abe_public_key_export(const pqh_abe_public_key *key, pqh_bytes **out);
void pqh_abe_public_key_free(pqh_abe_public_key *key);
PQH_MUST_USE
pqh_status pqh_abe_master_key_parse(const uint8_t *data,
                                    size_t data_len,
                                    pqh_abe_master_key **out,
                                    pqh_bytes **detail);
PQH_MUST_USE pqh_status pqh_abe_master_key_export(const pqh_abe_master_key *key, pqh_bytes **out);
void pqh_abe_master_key_free(pqh_abe_master_key *key);
PQH_MUST_USE
pqh_status pqh_abe_attribute_key_parse(const uint8_t *data,
                                       size_t data_len,
                                       pqh_abe_attribute_key **out,
                                       pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_abe_attribute_key_export(const pqh_abe_attribute_key *key,
                                        pqh_bytes **out);
void pqh_abe_attribute_key_free(pqh_abe_attribute_key *key);
PQH_MUST_USE
pqh_status pqh_abe_policy_parse(const char *text,
                                size_t text_len,
                                pqh_abe_policy **out,
                                pqh_bytes **detail);
PQH_MUST_USE
pqh_status pqh_abe_policy_from_ciphertext(const uint8_t *ct,
                                          size_t ct_len,
                                          pqh_abe_policy **out,
                                          pqh_bytes **detail);
PQH_MUST_USE pqh_status pqh_abe_policy_text(const pqh_abe_policy *policy, pqh_bytes **out);
PQH_MUST_USE
pqh_status pqh_abe_policy_is_satisfied_by(const pqh_abe_policy *policy,
                                          const char *const *labels,
                                          const char *const *values,
                                          size_t count,
                                          bool *out,
                                          pqh_bytes **detail);
void pqh_abe_policy_free(pqh_abe_policy *policy);
#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
#endif  
