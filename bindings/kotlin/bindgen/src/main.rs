//! Generates Kotlin from the interface that uniffi recorded in the native library.

use std::error::Error;

use uniffi_bindgen::bindings::{GenerateOptions, TargetLanguage, generate};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [library, config, out_dir] = &arguments[..] else {
        return Err("usage: pqhybrid-kotlin-bindgen LIBRARY CONFIG OUT_DIR".into());
    };
    generate(GenerateOptions {
        languages: vec![TargetLanguage::Kotlin],
        source: library.into(),
        config_override: Some(config.into()),
        out_dir: out_dir.into(),
        ..Default::default()
    })?;
    Ok(())
}
