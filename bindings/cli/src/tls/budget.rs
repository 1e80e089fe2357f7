//! `tls budget`: what authentication adds to a Web handshake.

use pqhybrid::Algorithm;
use serde_json::json;

use crate::failure::{Context, Failure, Result, Status};
use crate::text;

/// What RSAPublicKey adds to the modulus: three DER headers, a sign byte and the exponent 65537.
const RSA_KEY_OVERHEAD: usize = 14;

#[derive(clap::Args)]
pub struct Budget {
    /// The algorithm of every position that no option sets
    #[arg(default_value = "ECDSA-P256-SHA256")]
    algorithm: String,
    /// The server's key: it signs the handshake, and is sent in the leaf certificate
    #[arg(long, value_name = "NAME")]
    handshake: Option<String>,
    /// The intermediate's key: it signs the leaf, and is sent in the intermediate certificate
    #[arg(long, value_name = "NAME")]
    leaf: Option<String>,
    /// The root's key: it signs the intermediate, and is not sent
    #[arg(long, value_name = "NAME")]
    intermediate: Option<String>,
    /// The keys of the logs that sign the two certificate timestamps
    #[arg(long, value_name = "NAME")]
    sct: Option<String>,
    /// The key that signs the stapled OCSP response
    #[arg(long, value_name = "NAME")]
    ocsp: Option<String>,
    /// The limit; Cloudflare's measurements suggest 9 kB
    #[arg(long, value_name = "BYTES", default_value_t = 9000)]
    limit: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

struct Cost {
    algorithm: String,
    signature: usize,
    public_key: usize,
}

impl Budget {
    pub fn run(self) -> Result {
        // The position, its algorithm, and how many signatures and public keys it sends.
        let positions = [
            ("handshake", &self.handshake, 1, 1),
            ("leaf", &self.leaf, 1, 1),
            ("intermediate", &self.intermediate, 1, 0),
            ("sct", &self.sct, 2, 0),
            ("ocsp", &self.ocsp, 1, 0),
        ];
        cost_of(&self.algorithm)?;
        let (mut total, mut rows, mut described) = (0, Vec::new(), Vec::new());
        for (position, name, signatures, keys) in positions {
            let cost =
                cost_of(name.as_ref().unwrap_or(&self.algorithm)).about(format!("--{position}"))?;
            let (signature_bytes, key_bytes) =
                (signatures * cost.signature, keys * cost.public_key);
            total += signature_bytes + key_bytes;
            described.push(json!({
                "position": position,
                "algorithm": cost.algorithm,
                "signature_bytes": signature_bytes,
                "public_key_bytes": key_bytes,
            }));
            let signatures = format!("{signatures} x {}", cost.signature);
            let bytes = (signature_bytes + key_bytes).to_string();
            rows.push(vec![
                position.to_owned(),
                cost.algorithm,
                signatures,
                key_bytes.to_string(),
                bytes,
            ]);
        }

        let (limit, fits) = (self.limit, total <= self.limit);
        if self.json {
            text::json(
                &json!({"positions": described, "total": total, "limit": limit, "fits": fits}),
            )?;
        } else {
            text::table(
                &["POSITION", "ALGORITHM", "SIGNATURES", "PUBLIC KEY", "BYTES"],
                rows,
            )?;
            let side = if fits { "under" } else { "over" };
            text::line(&format!(
                "total: {total} bytes, {} {side} the limit of {limit}",
                total.abs_diff(limit)
            ))?;
        }
        if fits {
            Ok(())
        } else {
            Err(Failure::silent(Status::CheckFailed))
        }
    }
}

fn cost_of(name: &str) -> Result<Cost> {
    if name.eq_ignore_ascii_case("none") {
        return Ok(Cost {
            algorithm: "none".to_owned(),
            signature: 0,
            public_key: 0,
        });
    }
    // Not in the registry, but most of today's chains have it somewhere.
    for bits in [2048, 3072, 4096] {
        let algorithm = format!("RSA-{bits}");
        if name.eq_ignore_ascii_case(&algorithm) {
            return Ok(Cost {
                algorithm,
                signature: bits / 8,
                public_key: bits / 8 + RSA_KEY_OVERHEAD,
            });
        }
    }
    let algorithm = Algorithm::find(name)?;
    let signature = algorithm
        .max_signature_len()
        .ok_or_else(|| Failure::usage(format!("{algorithm} is not a signature algorithm")))?;
    Ok(Cost {
        algorithm: algorithm.name().to_owned(),
        signature,
        public_key: algorithm.public_key_len(),
    })
}
