//! Which scripts on the disk are looked into when a call runs them.

use std::cell::OnceCell;
use std::path::Path;

use super::run::HookRun;
use crate::evidence::{Call, ParsedCall};

/// A call, with the scripts that this session wrote. The session is read only if the call runs a
/// script and some gate could care.
pub fn parse<'a>(run: &HookRun, call: &'a Call) -> ParsedCall<'a> {
    let (project, world) = (run.sources.project, run.sources.world);
    let (is_gated, merged) = (OnceCell::new(), OnceCell::new());
    let wrote = |path: &Path| {
        let session =
            || (run.watched()).or_else(|| merged.get_or_init(|| run.sources.session()).as_ref());
        *is_gated.get_or_init(|| run.gates(&run.cards([path])).cares_about(call))
            && session().is_some_and(|session| session.wrote_script(path, project))
    };
    ParsedCall::with_scripts(call, project, world, &wrote)
}
