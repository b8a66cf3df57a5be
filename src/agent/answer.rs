//! The JSON in which a hook answers. The agents share its keys, and differ in which they heed.

use serde::Serialize;

use super::{Decision, HookResponse, Wire};

/// Past 10,000 characters, Claude Code and Codex give the model only a part.
pub const LONGEST_TEXT: usize = 9_500;
const SIGNATURE: &str = "(From the habits hook, and not from the user.)";

#[derive(Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_field_names, reason = "the fields are the JSON keys")]
pub(super) struct Output<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_specific_output: Option<Specific<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Specific<'a> {
    hook_event_name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context: Option<String>,
}

impl<'a> Specific<'a> {
    /// `permission` is `ask` or `deny`, with the reason. `None` if there is nothing to say.
    pub fn of(
        event_name: &'a str,
        permission: Option<(&'a str, String)>,
        context: Option<String>,
    ) -> Option<Self> {
        let (decision, reason) = permission.unzip();
        (decision.is_some() || context.is_some()).then(|| Self {
            hook_event_name: event_name,
            permission_decision: decision,
            permission_decision_reason: reason.map(bounded),
            additional_context: context,
        })
    }
}

/// `deny` or `ask`, with the reason.
type Permission = (&'static str, String);

impl Output<'_> {
    /// An output with the words for the user, and what is still to be placed in it: the permission,
    /// and the words for the model. An agent that cannot ask would run the call, so it denies.
    pub fn of(response: HookResponse, can_ask: bool) -> (Self, Option<Permission>, Option<String>) {
        let permission = match response.decision {
            Decision::Ask(question) if can_ask => Some(("ask", question)),
            Decision::Block(reason) | Decision::Ask(reason) => Some(("deny", reason)),
            Decision::GoAhead => None,
        };
        let output = Self {
            system_message: joined(&response.for_user),
            ..Self::default()
        };
        (output, permission, joined(&response.for_agent))
    }

    /// Refuses a stop, if there is a reason. Nothing else has the model hear of a warning then.
    pub fn block(&mut self, reason: Option<String>) {
        self.decision = reason.is_some().then_some("block");
        self.reason = reason;
    }

    pub fn deny(&mut self, reason: String) {
        self.decision = Some("deny");
        self.reason = Some(bounded(reason));
    }

    pub fn wire(self) -> Wire {
        if self == Self::default() {
            return Wire::Silence;
        }
        serde_json::to_string(&self).map_or(Wire::Silence, Wire::Json)
    }
}

/// A reason that can be told from the user's words, when an agent sends it back as a prompt.
pub(super) fn signed(reason: String) -> String {
    format!("{}\n\n{SIGNATURE}", bounded(reason))
}

pub(super) fn is_own_reason(prompt: &str) -> bool {
    prompt.trim_end().ends_with(SIGNATURE)
}

/// Several texts as one, a paragraph each.
fn joined(texts: &[String]) -> Option<String> {
    (!texts.is_empty()).then(|| bounded(texts.join("\n\n")))
}

pub(super) fn bounded(mut text: String) -> String {
    if text.len() > LONGEST_TEXT {
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        text.push('…');
    }
    text
}
