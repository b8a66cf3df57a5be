//! The values that Claude Code accepts. One of another shape voids its whole file, hooks and all.
//!
//! Each row was seen to be refused by version 2.1.358. A key that is not here may hold anything.

use jsonc_parser::ast::Value;

use crate::agent::document::field;
use crate::text::{list, listed};

/// Keys that are separated by spaces, and their shape.
type Fields = &'static [(&'static str, Shape)];

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Flag,
    Text,
    Number,
    Positive,
    /// A whole number above 0.
    Count,
    List,
    Texts,
    OneOf(&'static str),
    Object(Fields),
    /// An object that must have all of these keys.
    Whole(Fields),
    /// An object whose values all have one shape.
    Map(&'static Shape),
    FlagOr(&'static Shape),
}

use Shape::{Count, Flag, FlagOr, List, Map, Number, Object, OneOf, Positive, Text, Texts, Whole};

const COMMAND: Shape = Whole(&[("type", OneOf("command")), ("command", Text)]);

#[rustfmt::skip]
pub(super) const SETTINGS: Shape = Object(&[
    ("agentPushNotifEnabled allowManagedHooksOnly allowManagedMcpServersOnly \
      allowManagedPermissionRulesOnly alwaysThinkingEnabled autoCompactEnabled autoDreamEnabled \
      autoMemoryEnabled autoScrollEnabled awaySummaryEnabled channelsEnabled disableAgentView \
      disableAllHooks disableRemoteControl disableSkillShellExecution disableWorkflows \
      enableAllProjectMcpServers fastMode fastModePerSessionOptIn includeCoAuthoredBy \
      includeGitInstructions prefersReducedMotion promptSuggestionEnabled respectGitignore \
      showClearContextOnPlanAccept showThinkingSummaries showTurnDuration \
      skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled \
      syntaxHighlightingDisabled terminalProgressBarEnabled useAutoModeDuringPlan verbose \
      voiceEnabled", Flag),
    ("$schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh \
      awsCredentialExport claudeMd gcpAuthRefresh language minimumVersion model otelHeadersHelper \
      outputStyle plansDirectory prUrlTemplate", Text),
    ("allowedChannelPlugins allowedHttpHookUrls availableModels blockedMarketplaces fallbackModel \
      httpHookAllowedEnvVars strictKnownMarketplaces", List),
    ("claudeMdExcludes companyAnnouncements", Texts),
    ("autoMode env hooks modelOverrides pluginConfigs skillOverrides voice worktree", Object(&[])),
    ("cleanupPeriodDays", Count),
    ("feedbackSurveyRate", Number),
    ("autoUpdatesChannel", OneOf("latest stable rc")),
    ("defaultShell", OneOf("bash powershell")),
    ("disableAutoMode disableDeepLinkRegistration", OneOf("disable")),
    ("tui", OneOf("default fullscreen")),
    ("fileSuggestion statusLine", COMMAND),
    ("statusLine", Object(&[("padding", Number)])),
    ("attribution", FlagOr(&Object(&[("commit pr", Text)]))),
    ("enabledPlugins", Map(&FlagOr(&List))),
    ("spinnerVerbs", Whole(&[("mode", OneOf("append replace")), ("verbs", List)])),
    ("permissions", Object(&[
        ("additionalDirectories allow ask deny", List),
        ("defaultMode", OneOf("acceptEdits auto bypassPermissions default dontAsk manual plan")),
        ("disableBypassPermissionsMode", OneOf("disable")),
    ])),
    ("sandbox", Object(&[
        ("allowUnsandboxedCommands autoAllowBashIfSandboxed enabled", Flag),
        ("excludedCommands", List),
        ("filesystem network", Object(&[])),
    ])),
]);

/// One entry of a group of hooks.
pub(super) const HOOK: Shape = Object(&[
    ("type", OneOf("command prompt agent http mcp_tool")),
    ("command if", Text),
    ("args", Texts),
    ("async", Flag),
    ("shell", OneOf("bash powershell")),
    ("timeout", Positive),
]);

/// A value that Claude Code refuses.
pub(super) struct Misfit<'a, 'b> {
    pub value: &'a Value<'b>,
    /// The keys that lead to it, innermost first.
    keys: Vec<&'a str>,
    wanted: String,
}

impl Misfit<'_, '_> {
    pub fn cause(&self) -> String {
        let keys: Vec<_> = self.keys.iter().rev().copied().collect();
        if keys.is_empty() {
            return format!("it must be {}", self.wanted);
        }
        format!("\"{}\" must be {}", keys.join("."), self.wanted)
    }
}

impl Shape {
    /// The first part of a value that does not have this shape.
    pub fn misfit<'a, 'b>(self, value: &'a Value<'b>) -> Option<Misfit<'a, 'b>> {
        let at = |shape: Self, keys| Misfit {
            value,
            keys,
            wanted: shape.wanted(),
        };
        if !self.fits(value) {
            return Some(at(self, Vec::new()));
        }
        let inside = |key: &'a str, shape: Self| {
            let mut misfit = shape.misfit(field(value, key)?)?;
            misfit.keys.push(key);
            Some(misfit)
        };
        match self {
            Object(fields) => each(fields).find_map(|(key, shape)| inside(key, shape)),
            Whole(fields) => each(fields).find_map(|(key, shape)| match field(value, key) {
                Some(_) => inside(key, shape),
                None => Some(at(shape, vec![key])),
            }),
            Map(shape) => {
                let mut properties = value.as_object()?.properties.iter();
                properties.find_map(|it| inside(it.name.as_str(), *shape))
            }
            FlagOr(shape) if !Flag.fits(value) => shape.misfit(value),
            _ => None,
        }
    }

    fn fits(self, value: &Value) -> bool {
        let number = || value.as_number_lit()?.value.parse::<f64>().ok();
        match self {
            Flag => value.as_boolean_lit().is_some(),
            Text => value.as_string_lit().is_some(),
            Number => number().is_some(),
            Positive => number().is_some_and(|it| it > 0.0),
            Count => number().is_some_and(|it| it > 0.0 && it.fract() == 0.0),
            List => value.as_array().is_some(),
            Texts => (value.as_array()).is_some_and(|it| it.elements.iter().all(|v| Text.fits(v))),
            OneOf(words) => (value.as_string_lit()).is_some_and(|it| listed(words, &it.value)),
            Object(_) | Whole(_) | Map(_) => value.as_object().is_some(),
            FlagOr(shape) => Flag.fits(value) || shape.fits(value),
        }
    }

    fn wanted(self) -> String {
        match self {
            Flag => "true or false".into(),
            Text => "a string".into(),
            Number => "a number".into(),
            Positive => "a number above 0".into(),
            Count => "a whole number above 0".into(),
            List => "a list".into(),
            Texts => "a list of strings".into(),
            OneOf(words) => list(words.split(' ').map(|word| format!("\"{word}\"")), "or"),
            Object(_) | Whole(_) | Map(_) => "an object".into(),
            FlagOr(shape) => format!("true, false or {}", shape.wanted()),
        }
    }
}

fn each(fields: Fields) -> impl Iterator<Item = (&'static str, Shape)> {
    (fields.iter()).flat_map(|&(keys, shape)| keys.split(' ').map(move |key| (key, shape)))
}
