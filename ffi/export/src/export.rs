//! One export, and the `extern "C"` function around it.
//!
//! The header's generator compiles this file too, so it sees what the compiler sees.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::{Error, FnArg, Ident, ItemFn, LitStr, Pat, Result, ReturnType, Type};

use crate::parameter::{Parameter, Returned, inside};

pub(crate) struct Export {
    /// The symbol version, such as `1.1`.
    #[allow(dead_code, reason = "only the generator reads it")]
    pub(crate) since: String,
    detail: bool,
    function: ItemFn,
    parameters: Vec<(Ident, Type)>,
}

impl Export {
    pub(crate) fn new(options: TokenStream, function: ItemFn) -> Result<Self> {
        let (mut since, mut detail) = (None, false);
        let parser = syn::meta::parser(|option| {
            if option.path.is_ident("since") {
                since = Some(option.value()?.parse::<LitStr>()?.value());
            } else if option.path.is_ident("detail") {
                detail = true;
            } else {
                return Err(option.error("the options are `since` and `detail`"));
            }
            Ok(())
        });
        parser.parse2(options)?;

        let refuse = |cause| Error::new_spanned(&function.sig.ident, cause);
        if !function.sig.ident.to_string().starts_with("pqh_") {
            return Err(refuse("the name of an export starts with pqh_"));
        }
        if detail && success_type(&function).is_none() {
            return Err(refuse("only a function that returns a Result has a detail"));
        }
        Ok(Self {
            since: since.ok_or_else(|| refuse("give the symbol version, as in since = \"1.1\""))?,
            detail,
            parameters: function
                .sig
                .inputs
                .iter()
                .map(named)
                .collect::<Result<_>>()?,
            function,
        })
    }

    pub(crate) fn expand(&self) -> TokenStream {
        let ItemFn {
            attrs, sig, block, ..
        } = &self.function;
        let Some(success) = success_type(&self.function) else {
            return quote!(#(#attrs)* #[unsafe(no_mangle)] pub extern "C" #sig #block);
        };

        let Returned { out, deliver } = Returned::new(success);
        let given = self.parameters.iter();
        let given: Vec<_> = given.map(|(name, ty)| Parameter::new(name, ty)).collect();
        let detail = self.detail.then(Parameter::detail);
        let all: Vec<_> = given.iter().chain(&out).chain(&detail).collect();

        let declarations = all.iter().map(|parameter| &parameter.declaration);
        let conversions = all.iter().map(|parameter| &parameter.conversion);
        let arguments = given.iter().map(|parameter| &parameter.argument);
        let check_out = out.iter().map(|out| &out.argument);
        let detail = detail
            .as_ref()
            .map_or(quote!(None), |detail| detail.argument.clone());
        let (name, inputs, output) = (&sig.ident, &sig.inputs, &sig.output);
        quote! {
            #(#attrs)*
            #[must_use]
            #[unsafe(no_mangle)]
            pub unsafe extern "C" fn #name(#(#declarations),*) -> crate::status::Status {
                // A function of its own, so that nothing borrowed from C can outlive the call.
                fn body(#inputs) #output #block

                #(#conversions)*
                crate::boundary::guard(#detail, || {
                    #(let out = #check_out;)*
                    body(#(#arguments),*).map(#deliver)
                })
            }
        }
    }
}

/// The `T` of a function that returns `Result<T>`.
fn success_type(function: &ItemFn) -> Option<&Type> {
    match &function.sig.output {
        ReturnType::Type(_, returned) => inside("Result", returned),
        ReturnType::Default => None,
    }
}

fn named(input: &FnArg) -> Result<(Ident, Type)> {
    if let FnArg::Typed(typed) = input
        && let Pat::Ident(pattern) = &*typed.pat
    {
        return Ok((pattern.ident.clone(), (*typed.ty).clone()));
    }
    Err(Error::new_spanned(input, "C needs a plain name here"))
}
