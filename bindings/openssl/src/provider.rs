//! One load of the module: its state, and the callbacks about the provider as a whole.

use std::ffi::{CStr, CString, c_int};

use pqhybrid::{Algorithm, Kind};

use crate::abi::{self, Dispatch, dispatch};
use crate::config::Config;
use crate::failure::{Failure, Item, REASON_STRINGS, Reason, Result};
use crate::host::Host;
use crate::params::{Param, Params, Requests};
use crate::tables::{Implementation, Tables};
use crate::tls;

pub struct Provider {
    pub host: Host,
    pub config: Config,
    /// Why the provider cannot work. OpenSSL would hide a failed load and go on with classical
    /// groups, so we load all the same, offer nothing, and fail every TLS context with this.
    pub refusal: Option<Failure>,
    /// The host's major and minor version.
    version: (u32, u32),
    tables: Tables,
}

impl Provider {
    pub fn load(host: Host) -> Self {
        let empty = |refusal| Self {
            host,
            config: Config::default(),
            refusal,
            version: (0, 0),
            tables: Tables::default(),
        };
        let mut provider = empty(None);
        match provider.configure() {
            Ok(()) => provider,
            Err(failure) => empty(Some(failure)),
        }
    }

    fn configure(&mut self) -> Result<()> {
        let host = self.host;
        let setting = |name| host.setting(name).map(Option::unwrap_or_default);
        self.config = Config::parse(&setting(c"extra-algorithms")?, &setting(c"tls-signatures")?)?;
        self.version = parse_version(&setting(c"openssl-version")?)
            .ok_or_else(|| Reason::Unsupported.with("OpenSSL's version is unreadable"))?;
        self.tables = Tables::new(&self.config.algorithms)?;
        self.register_oids()
    }

    fn register_oids(&self) -> Result<()> {
        for algorithm in &self.config.algorithms {
            let Some(oid) = algorithm.oid() else { continue };
            let oid = c_string(oid)?;
            self.host.add_object(&oid, &c_string(algorithm.name())?)?;
            if algorithm.kind() == Kind::Signature {
                let digest = self.nominal_digest(algorithm).map_or("", |names| names[0]);
                self.host.add_signature(&oid, &c_string(digest)?)?;
            }
        }
        Ok(())
    }

    /// The names of the digest that the host believes this signature to use.
    ///
    /// Before 3.2, OpenSSL rates a certificate's signature by its digest alone, and refuses one
    /// without a digest at every security level above 0. So on those hosts we name one that is
    /// rated as the algorithm is. Nothing is ever hashed with it.
    pub fn nominal_digest(&self, algorithm: &Algorithm) -> Option<[&'static str; 2]> {
        (self.version < (3, 2)).then(|| match security_bits(algorithm) {
            256 => ["SHA512", "SHA2-512"],
            192 => ["SHA384", "SHA2-384"],
            _ => ["SHA256", "SHA2-256"],
        })
    }

    /// Whether the host may have this algorithm too: since 3.5 it has the pure ones.
    pub fn may_be_native(&self, algorithm: &Algorithm) -> bool {
        self.version >= (3, 5) && !algorithm.is_hybrid()
    }
}

/// The strength that OpenSSL's security levels go by.
pub fn security_bits(algorithm: &Algorithm) -> u16 {
    match algorithm.nist_category() {
        Some(5) => 256,
        Some(3 | 4) => 192,
        _ => 128,
    }
}

pub fn c_string(text: impl Into<Vec<u8>>) -> Result<CString> {
    CString::new(text).map_err(|_| Reason::Internal.with("a name holds a NUL"))
}

fn parse_version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

pub static FUNCTIONS: &[Dispatch] = &dispatch! {
    TEARDOWN = 1024 => abi::free::<Provider>,
    GETTABLE_PARAMS = 1025 => gettable_params,
    GET_PARAMS = 1026 => get_params,
    QUERY_OPERATION = 1027 => query_operation,
    GET_REASON_STRINGS = 1029 => reason_strings,
    GET_CAPABILITIES = 1030 => tls::get_capabilities,
};

extern "C" fn gettable_params() -> Params<'static> {
    static LIST: &[Param] = &[
        Param::describe_text_pointer(c"name"),
        Param::describe_text_pointer(c"version"),
        Param::describe_text_pointer(c"buildinfo"),
        Param::describe_int(c"status"),
        Param::END,
    ];
    Params::new(LIST)
}

extern "C" fn get_params(provider: &Provider, mut requests: Requests<'_>) -> c_int {
    const VERSION: &CStr =
        match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
            Ok(version) => version,
            Err(_) => unreachable!(),
        };
    provider.host.status(|| {
        requests.try_for_each(|mut request| match request.name() {
            b"name" => request.set_text(c"pqhybrid"),
            b"version" | b"buildinfo" => request.set_text(VERSION),
            b"status" => request.set_number(provider.refusal.is_none().into()),
            _ => Ok(()),
        })
    })
}

extern "C" fn query_operation(
    provider: &Provider,
    operation: c_int,
    no_cache: &mut c_int,
) -> *const Implementation {
    // Without its cache the host would rebuild every method for every handshake.
    *no_cache = 0;
    provider.tables.of(operation)
}

extern "C" fn reason_strings() -> *const Item {
    REASON_STRINGS.as_ptr()
}
