//! How PowerShell binds a cmdlet's arguments to its parameters.

use crate::guard::table::is_one_of;

/// The parameters that take a value, of all the cmdlets that the guard knows. Where a short form
/// fits several, the first counts.
const WITH_VALUE: [&str; 27] = [
    "path",
    "literalpath",
    "include",
    "exclude",
    "filter",
    "destination",
    "depth",
    "newname",
    "itemtype",
    "type",
    "value",
    "target",
    "childpath",
    "additionalchildpath",
    "attributes",
    "stream",
    "credential",
    "stackname",
    "expandproperty",
    "erroraction",
    "errorvariable",
    "warningaction",
    "informationaction",
    "progressaction",
    "outvariable",
    "pipelinevariable",
    "name",
];
const SWITCHES: [&str; 6] = ["recurse", "force", "file", "directory", "hidden", "whatif"];

pub struct Parameters {
    named: Vec<(&'static str, Vec<String>)>,
    /// Each may be an array.
    pub positional: Vec<Vec<String>>,
    pub has_unix_options: bool,
}

impl Parameters {
    /// `Get-ChildItem` has a switch `-Name`, where others take a value.
    pub fn bind(arguments: &[Vec<String>], name_is_switch: bool) -> Self {
        let (mut named, mut positional) = (Vec::new(), Vec::new());
        let has_unix_options = arguments
            .iter()
            .flatten()
            .any(|word| is_one_of(word, "-rf*|-fr|-f"));
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let Some(flag) = argument.first().and_then(|first| first.strip_prefix('-')) else {
                positional.push(argument.clone());
                continue;
            };
            let (flag, attached) = flag.split_once(':').unwrap_or((flag, ""));
            let flag = match flag.to_ascii_lowercase().as_str() {
                "lp" | "pspath" => "literalpath".to_owned(),
                "ea" => "erroraction".to_owned(),
                "wi" => "whatif".to_owned(),
                "s" => "recurse".to_owned(),
                other => other.to_owned(),
            };
            let mut values = argument[1..].to_vec();
            if !attached.is_empty() {
                values.insert(0, attached.to_owned());
            }
            // One letter is more likely an option of the Unix program with the same name.
            let fits = |name: &&str| name.starts_with(&flag) && (flag.len() > 1 || flag == "r");
            let switch = SWITCHES
                .into_iter()
                .find(fits)
                .filter(|_| !["fi", "fil"].contains(&flag.as_str()));
            if let Some(name) = switch {
                named.push((name, values));
            } else if let Some(name) = WITH_VALUE.into_iter().find(fits) {
                if values.is_empty() && !(name == "name" && name_is_switch) {
                    values = arguments.next().cloned().unwrap_or_default();
                }
                named.push((name, values));
            }
        }
        Self {
            named,
            positional,
            has_unix_options,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.named.iter().any(|(given, _)| *given == name)
    }

    /// Whether a switch may be on.
    pub fn may_be_on(&self, name: &str) -> bool {
        self.has(name) && self.values(name) != ["False"]
    }

    pub fn is_surely_on(&self, name: &str) -> bool {
        self.has(name) && self.values(name).iter().all(|value| value == "True")
    }

    pub fn values(&self, name: &str) -> Vec<String> {
        let given = self.named.iter().filter(|(given, _)| *given == name);
        given.flat_map(|(_, values)| values.clone()).collect()
    }

    /// The value of a parameter, or else the next argument that has no name.
    pub fn take(&mut self, name: &str) -> Vec<String> {
        if self.has(name) || self.positional.is_empty() {
            return self.values(name);
        }
        self.positional.remove(0)
    }
}
