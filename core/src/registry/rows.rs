//! The table of algorithms.

use super::algorithm::Contents::{self, Raw, SeedOrExpanded, Wrapped};
use super::algorithm::Files::{self, Curve, Never, Own};
use super::algorithm::{Algorithm, Stack};
use super::kind::Status::{Draft, Legacy, Standard};
use crate::parameters::Curve::{Nist, X25519};
use crate::parameters::LatticeKem::{Kyber512, Kyber768, MlKem512, MlKem768, MlKem1024};
use crate::parameters::MlDsa::{MlDsa44, MlDsa65, MlDsa87};
use crate::parameters::NistCurve::*;
use crate::parameters::RsaPadding::{Pkcs15, Pss};
use crate::parameters::Sha2::{Sha256, Sha384, Sha512};
use crate::parameters::SlhDsa;
use crate::parameters::SlhHash::{Sha2, Shake};
use crate::parameters::SlhSize::{Fast128, Fast192, Fast256, Small128, Small192, Small256};
use crate::scheme::Scheme::{Agreement, Kem, Signature};
use crate::scheme::agreement::ecdh::Ecdh;
use crate::scheme::kem::diffie_hellman::Derivation::{Bare, Hpke};
use crate::scheme::kem::diffie_hellman::DhKem;
use crate::scheme::kem::hybrid::Form::{Labelled, TlsClassicalFirst, TlsPostQuantumFirst, XWing};
use crate::scheme::kem::hybrid::{Hybrid, X_WING_LABEL};
use crate::scheme::kem::lattice::Lattice;
use crate::scheme::signature::composite::Composite;
use crate::scheme::signature::ecdsa::Ecdsa;
use crate::scheme::signature::ed_dilithium::EdDilithium2;
use crate::scheme::signature::ed25519::Ed25519;
use crate::scheme::signature::ml_dsa::PureMlDsa;
use crate::scheme::signature::rsa::Rsa;
use crate::scheme::signature::slh_dsa::PureSlhDsa;

#[rustfmt::skip]
pub(super) static ROWS: &[Algorithm] = &[
    // KEMs.
    Algorithm {
        name: "X-Wing", aliases: &["MLKEM768-X25519", "XWing"], status: Draft,
        oid: Some("1.3.6.1.4.1.62253.25722"), tls_code_point: None, hpke_id: Some(0x647A),
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: true, provider_default: true,
        takes_context: false, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<30, 28, 22>(),
        scheme: Kem(&Hybrid(&Lattice(MlKem768), &DhKem(&Ecdh(X25519), Bare), XWing)),
    },
    Algorithm {
        name: "ML-KEM-512", aliases: &["MLKEM512", "id-alg-ml-kem-512"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.4.1"), tls_code_point: Some(0x0200), hpke_id: Some(0x0040),
        post_quantum: true, nist_category: Some(1), hybrid: false, recommended: false, provider_default: true,
        takes_context: false, can_stream: false, tls_only: false, files: Own(SeedOrExpanded),
        quick: true, stack: Stack::kib::<20, 18, 18>(),
        scheme: Kem(&Lattice(MlKem512)),
    },
    Algorithm {
        name: "ML-KEM-768", aliases: &["MLKEM768", "id-alg-ml-kem-768"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.4.2"), tls_code_point: Some(0x0201), hpke_id: Some(0x0041),
        post_quantum: true, nist_category: Some(3), hybrid: false, recommended: false, provider_default: true,
        takes_context: false, can_stream: false, tls_only: false, files: Own(SeedOrExpanded),
        quick: true, stack: Stack::kib::<30, 26, 26>(),
        scheme: Kem(&Lattice(MlKem768)),
    },
    Algorithm {
        name: "ML-KEM-1024", aliases: &["MLKEM1024", "id-alg-ml-kem-1024"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.4.3"), tls_code_point: Some(0x0202), hpke_id: Some(0x0042),
        post_quantum: true, nist_category: Some(5), hybrid: false, recommended: false, provider_default: true,
        takes_context: false, can_stream: false, tls_only: false, files: Own(SeedOrExpanded),
        quick: true, stack: Stack::kib::<42, 40, 38>(),
        scheme: Kem(&Lattice(MlKem1024)),
    },
    Algorithm {
        name: "MLKEM768-X25519-SHA3-256", aliases: &["id-MLKEM768-X25519-SHA3-256"], status: Draft,
        oid: Some("1.3.6.1.5.5.7.6.58"), tls_code_point: None, hpke_id: Some(0x647A),
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<30, 28, 22>(),
        scheme: Kem(&Hybrid(&Lattice(MlKem768), &DhKem(&Ecdh(X25519), Bare), Labelled(X_WING_LABEL))),
    },
    Algorithm {
        name: "MLKEM768-ECDH-P256-SHA3-256", aliases: &["id-MLKEM768-ECDH-P256-SHA3-256"], status: Draft,
        oid: Some("1.3.6.1.5.5.7.6.59"), tls_code_point: None, hpke_id: Some(0x0050),
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<30, 28, 22>(),
        scheme: Kem(&Hybrid(&Lattice(MlKem768), &DhKem(&Ecdh(Nist(P256)), Bare), Labelled(b"MLKEM768-P256"))),
    },
    Algorithm {
        name: "MLKEM768-ECDH-P384-SHA3-256", aliases: &["id-MLKEM768-ECDH-P384-SHA3-256"], status: Draft,
        oid: Some("1.3.6.1.5.5.7.6.60"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<30, 28, 22>(),
        scheme: Kem(&Hybrid(&Lattice(MlKem768), &DhKem(&Ecdh(Nist(P384)), Bare), Labelled(b"MLKEM768-P384"))),
    },
    Algorithm {
        name: "MLKEM1024-ECDH-P384-SHA3-256", aliases: &["id-MLKEM1024-ECDH-P384-SHA3-256"], status: Draft,
        oid: Some("1.3.6.1.5.5.7.6.63"), tls_code_point: None, hpke_id: Some(0x0051),
        post_quantum: true, nist_category: Some(5), hybrid: true, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<42, 40, 30>(),
        scheme: Kem(&Hybrid(&Lattice(MlKem1024), &DhKem(&Ecdh(Nist(P384)), Bare), Labelled(b"MLKEM1024-P384"))),
    },
    Algorithm {
        name: "MLKEM1024-ECDH-P521-SHA3-256", aliases: &["id-MLKEM1024-ECDH-P521-SHA3-256"], status: Draft,
        oid: Some("1.3.6.1.5.5.7.6.66"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(5), hybrid: true, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<42, 40, 30>(),
        scheme: Kem(&Hybrid(&Lattice(MlKem1024), &DhKem(&Ecdh(Nist(P521)), Bare), Labelled(b"MLKEM1024-P521"))),
    },
    Algorithm {
        name: "DHKEM-X25519", aliases: &[], status: Standard,
        oid: None, tls_code_point: None, hpke_id: Some(0x0020),
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Curve(X25519),
        quick: false, stack: Stack::kib::<6, 6, 4>(),
        scheme: Kem(&DhKem(&Ecdh(X25519), Hpke { id: 0x0020, hash: Sha256 })),
    },
    Algorithm {
        name: "DHKEM-P256", aliases: &[], status: Standard,
        oid: None, tls_code_point: None, hpke_id: Some(0x0010),
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Curve(Nist(P256)),
        quick: false, stack: Stack::kib::<10, 8, 6>(),
        scheme: Kem(&DhKem(&Ecdh(Nist(P256)), Hpke { id: 0x0010, hash: Sha256 })),
    },
    Algorithm {
        name: "DHKEM-P384", aliases: &[], status: Standard,
        oid: None, tls_code_point: None, hpke_id: Some(0x0011),
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Curve(Nist(P384)),
        quick: false, stack: Stack::kib::<12, 10, 8>(),
        scheme: Kem(&DhKem(&Ecdh(Nist(P384)), Hpke { id: 0x0011, hash: Sha384 })),
    },

    // KEMs for TLS alone.
    Algorithm {
        name: "X25519MLKEM768", aliases: &[], status: Standard,
        oid: None, tls_code_point: Some(0x11EC), hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: true, provider_default: true,
        takes_context: false, can_stream: false, tls_only: true, files: Never,
        quick: false, stack: Stack::kib::<30, 26, 22>(),
        scheme: Kem(&Hybrid(&Lattice(MlKem768), &DhKem(&Ecdh(X25519), Bare), TlsPostQuantumFirst)),
    },
    Algorithm {
        name: "SecP256r1MLKEM768", aliases: &[], status: Standard,
        oid: None, tls_code_point: Some(0x11EB), hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: true, provider_default: true,
        takes_context: false, can_stream: false, tls_only: true, files: Never,
        quick: false, stack: Stack::kib::<30, 26, 22>(),
        scheme: Kem(&Hybrid(&Lattice(MlKem768), &DhKem(&Ecdh(Nist(P256)), Bare), TlsClassicalFirst)),
    },
    Algorithm {
        name: "SecP384r1MLKEM1024", aliases: &[], status: Standard,
        oid: None, tls_code_point: Some(0x11ED), hpke_id: None,
        post_quantum: true, nist_category: Some(5), hybrid: true, recommended: true, provider_default: true,
        takes_context: false, can_stream: false, tls_only: true, files: Never,
        quick: false, stack: Stack::kib::<42, 40, 30>(),
        scheme: Kem(&Hybrid(&Lattice(MlKem1024), &DhKem(&Ecdh(Nist(P384)), Bare), TlsClassicalFirst)),
    },
    Algorithm {
        name: "X25519Kyber512Draft00", aliases: &[], status: Legacy,
        oid: None, tls_code_point: Some(0xFE30), hpke_id: None,
        post_quantum: true, nist_category: Some(1), hybrid: true, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: true, files: Never,
        quick: false, stack: Stack::kib::<24, 28, 8>(),
        scheme: Kem(&Hybrid(&Lattice(Kyber512), &DhKem(&Ecdh(X25519), Bare), TlsClassicalFirst)),
    },
    Algorithm {
        name: "X25519Kyber768Draft00", aliases: &[], status: Legacy,
        oid: None, tls_code_point: Some(0x6399), hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: true, files: Never,
        quick: false, stack: Stack::kib::<38, 40, 8>(),
        scheme: Kem(&Hybrid(&Lattice(Kyber768), &DhKem(&Ecdh(X25519), Bare), TlsClassicalFirst)),
    },

    // Signatures.
    Algorithm {
        name: "MLDSA65-Ed25519-SHA512", aliases: &["id-MLDSA65-Ed25519-SHA512"], status: Standard,
        oid: Some("1.3.6.1.5.5.7.6.48"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: true, provider_default: true,
        takes_context: true, can_stream: true, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<164, 90, 164>(),
        scheme: Signature(&Composite {
            post_quantum: &PureMlDsa(MlDsa65), classical: &Ed25519,
            prehash: Sha512, label: b"COMPSIG-MLDSA65-Ed25519-SHA512",
        }),
    },
    Algorithm {
        name: "MLDSA44-Ed25519-SHA512", aliases: &["id-MLDSA44-Ed25519-SHA512"], status: Standard,
        oid: Some("1.3.6.1.5.5.7.6.39"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(2), hybrid: true, recommended: false, provider_default: true,
        takes_context: true, can_stream: true, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<126, 66, 126>(),
        scheme: Signature(&Composite {
            post_quantum: &PureMlDsa(MlDsa44), classical: &Ed25519,
            prehash: Sha512, label: b"COMPSIG-MLDSA44-Ed25519-SHA512",
        }),
    },
    Algorithm {
        name: "MLDSA44-ECDSA-P256-SHA256", aliases: &["id-MLDSA44-ECDSA-P256-SHA256"], status: Standard,
        oid: Some("1.3.6.1.5.5.7.6.40"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(2), hybrid: true, recommended: false, provider_default: true,
        takes_context: true, can_stream: true, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<126, 66, 126>(),
        scheme: Signature(&Composite {
            post_quantum: &PureMlDsa(MlDsa44), classical: &Ecdsa(P256),
            prehash: Sha256, label: b"COMPSIG-MLDSA44-ECDSA-P256-SHA256",
        }),
    },
    Algorithm {
        name: "MLDSA65-ECDSA-P256-SHA512", aliases: &["id-MLDSA65-ECDSA-P256-SHA512"], status: Standard,
        oid: Some("1.3.6.1.5.5.7.6.45"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: false, provider_default: true,
        takes_context: true, can_stream: true, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<164, 90, 164>(),
        scheme: Signature(&Composite {
            post_quantum: &PureMlDsa(MlDsa65), classical: &Ecdsa(P256),
            prehash: Sha512, label: b"COMPSIG-MLDSA65-ECDSA-P256-SHA512",
        }),
    },
    Algorithm {
        name: "MLDSA65-ECDSA-P384-SHA512", aliases: &["id-MLDSA65-ECDSA-P384-SHA512"], status: Standard,
        oid: Some("1.3.6.1.5.5.7.6.46"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: true, recommended: false, provider_default: true,
        takes_context: true, can_stream: true, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<164, 90, 164>(),
        scheme: Signature(&Composite {
            post_quantum: &PureMlDsa(MlDsa65), classical: &Ecdsa(P384),
            prehash: Sha512, label: b"COMPSIG-MLDSA65-ECDSA-P384-SHA512",
        }),
    },
    Algorithm {
        name: "MLDSA87-ECDSA-P384-SHA512", aliases: &["id-MLDSA87-ECDSA-P384-SHA512"], status: Standard,
        oid: Some("1.3.6.1.5.5.7.6.49"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(5), hybrid: true, recommended: false, provider_default: true,
        takes_context: true, can_stream: true, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<220, 128, 220>(),
        scheme: Signature(&Composite {
            post_quantum: &PureMlDsa(MlDsa87), classical: &Ecdsa(P384),
            prehash: Sha512, label: b"COMPSIG-MLDSA87-ECDSA-P384-SHA512",
        }),
    },
    Algorithm {
        name: "MLDSA87-ECDSA-P521-SHA512", aliases: &["id-MLDSA87-ECDSA-P521-SHA512"], status: Standard,
        oid: Some("1.3.6.1.5.5.7.6.54"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(5), hybrid: true, recommended: false, provider_default: false,
        takes_context: true, can_stream: true, tls_only: false, files: Own(Contents::Composite),
        quick: false, stack: Stack::kib::<220, 128, 220>(),
        scheme: Signature(&Composite {
            post_quantum: &PureMlDsa(MlDsa87), classical: &Ecdsa(P521),
            prehash: Sha512, label: b"COMPSIG-MLDSA87-ECDSA-P521-SHA512",
        }),
    },
    Algorithm {
        name: "ML-DSA-44", aliases: &["MLDSA44", "id-ml-dsa-44"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.17"), tls_code_point: Some(0x0904), hpke_id: None,
        post_quantum: true, nist_category: Some(2), hybrid: false, recommended: false, provider_default: true,
        takes_context: true, can_stream: true, tls_only: false, files: Own(SeedOrExpanded),
        quick: false, stack: Stack::kib::<148, 64, 118>(),
        scheme: Signature(&PureMlDsa(MlDsa44)),
    },
    Algorithm {
        name: "ML-DSA-65", aliases: &["MLDSA65", "id-ml-dsa-65"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.18"), tls_code_point: Some(0x0905), hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: false, recommended: false, provider_default: true,
        takes_context: true, can_stream: true, tls_only: false, files: Own(SeedOrExpanded),
        quick: false, stack: Stack::kib::<162, 90, 124>(),
        scheme: Signature(&PureMlDsa(MlDsa65)),
    },
    Algorithm {
        name: "ML-DSA-87", aliases: &["MLDSA87", "id-ml-dsa-87"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.19"), tls_code_point: Some(0x0906), hpke_id: None,
        post_quantum: true, nist_category: Some(5), hybrid: false, recommended: false, provider_default: true,
        takes_context: true, can_stream: true, tls_only: false, files: Own(SeedOrExpanded),
        quick: false, stack: Stack::kib::<220, 128, 130>(),
        scheme: Signature(&PureMlDsa(MlDsa87)),
    },
    Algorithm {
        name: "Ed25519", aliases: &[], status: Standard,
        oid: Some("1.3.101.112"), tls_code_point: Some(0x0807), hpke_id: None,
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Own(Wrapped),
        quick: false, stack: Stack::kib::<16, 6, 14>(),
        scheme: Signature(&Ed25519),
    },
    Algorithm {
        name: "ECDSA-P256-SHA256", aliases: &["ecdsa_secp256r1_sha256"], status: Standard,
        oid: Some("1.2.840.10045.4.3.2"), tls_code_point: Some(0x0403), hpke_id: None,
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: true, tls_only: false, files: Curve(Nist(P256)),
        quick: false, stack: Stack::kib::<16, 6, 16>(),
        scheme: Signature(&Ecdsa(P256)),
    },
    Algorithm {
        name: "ECDSA-P384-SHA384", aliases: &["ecdsa_secp384r1_sha384"], status: Standard,
        oid: Some("1.2.840.10045.4.3.3"), tls_code_point: Some(0x0503), hpke_id: None,
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: true, tls_only: false, files: Curve(Nist(P384)),
        quick: false, stack: Stack::kib::<18, 8, 16>(),
        scheme: Signature(&Ecdsa(P384)),
    },
    Algorithm {
        name: "RSA-PSS-SHA256", aliases: &[], status: Standard,
        oid: Some("1.2.840.113549.1.1.10"), tls_code_point: Some(0x0809), hpke_id: None,
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: true, tls_only: false, files: Files::Rsa(Pss),
        quick: false, stack: Stack::kib::<24, 40, 24>(),
        scheme: Signature(&Rsa(Pss)),
    },
    Algorithm {
        name: "RSA-PKCS15-SHA256", aliases: &["sha256WithRSAEncryption"], status: Standard,
        oid: Some("1.2.840.113549.1.1.11"), tls_code_point: Some(0x0401), hpke_id: None,
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: true, tls_only: false, files: Files::Rsa(Pkcs15),
        quick: false, stack: Stack::kib::<24, 40, 24>(),
        scheme: Signature(&Rsa(Pkcs15)),
    },
    Algorithm {
        name: "SLH-DSA-SHA2-128s", aliases: &["id-SLH-DSA-SHA2-128s"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.20"), tls_code_point: Some(0x0911), hpke_id: None,
        post_quantum: true, nist_category: Some(1), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<308, 18, 132>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Sha2, Small128))),
    },
    Algorithm {
        name: "SLH-DSA-SHA2-128f", aliases: &["id-SLH-DSA-SHA2-128f"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.21"), tls_code_point: Some(0x0912), hpke_id: None,
        post_quantum: true, nist_category: Some(1), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<352, 18, 168>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Sha2, Fast128))),
    },
    Algorithm {
        name: "SLH-DSA-SHA2-192s", aliases: &["id-SLH-DSA-SHA2-192s"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.22"), tls_code_point: Some(0x0913), hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<346, 18, 154>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Sha2, Small192))),
    },
    Algorithm {
        name: "SLH-DSA-SHA2-192f", aliases: &["id-SLH-DSA-SHA2-192f"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.23"), tls_code_point: Some(0x0914), hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<446, 18, 234>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Sha2, Fast192))),
    },
    Algorithm {
        name: "SLH-DSA-SHA2-256s", aliases: &["id-SLH-DSA-SHA2-256s"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.24"), tls_code_point: Some(0x0915), hpke_id: None,
        post_quantum: true, nist_category: Some(5), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<408, 18, 194>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Sha2, Small256))),
    },
    Algorithm {
        name: "SLH-DSA-SHA2-256f", aliases: &["id-SLH-DSA-SHA2-256f"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.25"), tls_code_point: Some(0x0916), hpke_id: None,
        post_quantum: true, nist_category: Some(5), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<510, 18, 278>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Sha2, Fast256))),
    },
    Algorithm {
        name: "SLH-DSA-SHAKE-128s", aliases: &["id-SLH-DSA-SHAKE-128s"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.26"), tls_code_point: Some(0x0917), hpke_id: None,
        post_quantum: true, nist_category: Some(1), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<308, 18, 132>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Shake, Small128))),
    },
    Algorithm {
        name: "SLH-DSA-SHAKE-128f", aliases: &["id-SLH-DSA-SHAKE-128f"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.27"), tls_code_point: Some(0x0918), hpke_id: None,
        post_quantum: true, nist_category: Some(1), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<352, 18, 168>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Shake, Fast128))),
    },
    Algorithm {
        name: "SLH-DSA-SHAKE-192s", aliases: &["id-SLH-DSA-SHAKE-192s"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.28"), tls_code_point: Some(0x0919), hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<346, 18, 154>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Shake, Small192))),
    },
    Algorithm {
        name: "SLH-DSA-SHAKE-192f", aliases: &["id-SLH-DSA-SHAKE-192f"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.29"), tls_code_point: Some(0x091A), hpke_id: None,
        post_quantum: true, nist_category: Some(3), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<446, 18, 234>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Shake, Fast192))),
    },
    Algorithm {
        name: "SLH-DSA-SHAKE-256s", aliases: &["id-SLH-DSA-SHAKE-256s"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.30"), tls_code_point: Some(0x091B), hpke_id: None,
        post_quantum: true, nist_category: Some(5), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<408, 18, 194>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Shake, Small256))),
    },
    Algorithm {
        name: "SLH-DSA-SHAKE-256f", aliases: &["id-SLH-DSA-SHAKE-256f"], status: Standard,
        oid: Some("2.16.840.1.101.3.4.3.31"), tls_code_point: Some(0x091C), hpke_id: None,
        post_quantum: true, nist_category: Some(5), hybrid: false, recommended: false, provider_default: false,
        takes_context: true, can_stream: false, tls_only: false, files: Own(Raw),
        quick: false, stack: Stack::kib::<510, 18, 278>(),
        scheme: Signature(&PureSlhDsa(SlhDsa(Shake, Fast256))),
    },
    Algorithm {
        name: "Ed25519-Dilithium2", aliases: &["eddilithium2"], status: Legacy,
        oid: Some("1.3.6.1.4.1.44363.45.9"), tls_code_point: None, hpke_id: None,
        post_quantum: true, nist_category: Some(2), hybrid: true, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Own(Contents::Labelled("Ed25519-Dilithium2 PRIVATE KEY")),
        quick: false, stack: Stack::kib::<148, 120, 120>(),
        scheme: Signature(&EdDilithium2),
    },

    // Key agreement.
    Algorithm {
        name: "X25519", aliases: &[], status: Standard,
        oid: Some("1.3.101.110"), tls_code_point: Some(0x001D), hpke_id: None,
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Curve(X25519),
        quick: false, stack: Stack::kib::<6, 6, 4>(),
        scheme: Agreement(&Ecdh(X25519)),
    },
    Algorithm {
        name: "ECDH-P256", aliases: &[], status: Standard,
        oid: Some("1.2.840.10045.3.1.7"), tls_code_point: Some(0x0017), hpke_id: None,
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Curve(Nist(P256)),
        quick: false, stack: Stack::kib::<10, 8, 6>(),
        scheme: Agreement(&Ecdh(Nist(P256))),
    },
    Algorithm {
        name: "ECDH-P384", aliases: &[], status: Standard,
        oid: Some("1.3.132.0.34"), tls_code_point: Some(0x0018), hpke_id: None,
        post_quantum: false, nist_category: None, hybrid: false, recommended: false, provider_default: false,
        takes_context: false, can_stream: false, tls_only: false, files: Curve(Nist(P384)),
        quick: false, stack: Stack::kib::<12, 10, 8>(),
        scheme: Agreement(&Ecdh(Nist(P384))),
    },
];
