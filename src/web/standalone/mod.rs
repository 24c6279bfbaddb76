//! A network as one file that plays with no server: a web page, or a JavaScript module.
//!
//! Both carry `core.wasm`, which is the core as `scripts/build-wasm.sh` builds it. The page is the served page's Play
//! section, with a `connection.js` of its own that asks the core in place of the server.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::assets;
use crate::analysis::RulesView;
use crate::network::Network;
use crate::search::Level;

const WASM: &[u8] = include_bytes!("core.wasm");
const CORE: &str = include_str!("core.js");

/// The page's own modules. Each hides any module of the served page that has its name.
const MODULES: [(&str, &str); 4] = [
    ("connection.js", include_str!("connection.js")),
    ("core.js", CORE),
    ("main.js", include_str!("main.js")),
    ("workers.js", include_str!("workers.js")),
];
const SHARED_STYLES: [&str; 4] = ["base.css", "controls.css", "board.css", "play.css"];

/// Near the start of every file, so that an export can tell an earlier one from a user's own page or script.
const SIGNATURE: &str = "Exported by Crownhead.";

/// The extensions of the page, the module, and the module's types.
pub(crate) const PAGE: &str = "html";
pub(crate) const MODULE: &str = "mjs";
pub(crate) const TYPES: &str = "d.mts";

/// What an export carries.
pub(crate) struct Standalone<'a> {
    /// The run or file, as players see it.
    pub name: &'a str,
    pub network: &'a Network,
    /// Earlier generations, for the page's slider.
    pub earlier: &'a [Network],
}

impl Standalone<'_> {
    /// The text of a file with this lower-case extension, if it names one of these formats.
    pub fn encode(&self, extension: &str) -> Option<String> {
        match extension {
            PAGE => Some(self.page()),
            MODULE => Some(self.module()),
            TYPES => Some(include_str!("module.d.mts").to_owned()),
            _ => None,
        }
    }

    /// Whether a file that starts with `head` is an export.
    pub fn is_export(head: &[u8]) -> bool {
        String::from_utf8_lossy(head).lines().take(2).any(|line| line.contains(SIGNATURE))
    }

    fn page(&self) -> String {
        let index = shared("index.html");
        let section = &index[index.find("<section id=\"play-view\"").expect("the page has a Play section")..];
        let section = section.split_inclusive("</section>").next().unwrap_or(section);
        let styles = SHARED_STYLES.map(shared).concat() + include_str!("page.css");
        include_str!("page.html")
            .replace("{styles}", &styles)
            .replace("{section}", section)
            .replace("icon.svg", &data_url("image/svg+xml", shared("icon.svg")))
            .replace("{import_map}", &self.import_map().to_string())
    }

    /// Every module that `main.js` leads to, as a `data:` URL, since a page on a disk may not import other files.
    fn import_map(&self) -> Value {
        let worker = paste_imports(include_str!("worker.js"), &[("core.js", CORE)]);
        // This needs no second layer of base64, which would add a third to the networks.
        let contents = format!("{}export const worker = {};", self.contents(), json!(worker));
        let contents = format!("data:text/javascript;charset=utf-8,{}", percent_encoded(&contents));
        let (mut imports, mut wanted) = (BTreeMap::from([("contents.js", contents)]), vec!["main.js"]);
        while let Some(name) = wanted.pop() {
            imports.entry(name).or_insert_with(|| {
                let own = MODULES.iter().find(|(known, _)| *known == name);
                let source = own.map_or_else(|| shared(name), |(_, source)| source);
                wanted.extend(source.lines().filter_map(imported_file));
                // A `data:` URL has no folder, so relative imports become bare names, which the map resolves.
                let source = source.replace("from \"./", "from \"").replace("from \"../page/", "from \"");
                data_url("text/javascript", &source)
            });
        }
        json!({ "imports": imports })
    }

    fn module(&self) -> String {
        let parts = [("contents.js", &*self.contents()), ("core.js", CORE)];
        format!("// {SIGNATURE}\n{}", paste_imports(include_str!("module.js"), &parts))
    }

    /// The module that `contents.d.ts` describes, but for the page's worker.
    fn contents(&self) -> String {
        let encoded = |network: &Network| (network.generation(), BASE64_STANDARD.encode(network.to_bytes()));
        let networks: BTreeMap<_, _> = self.earlier.iter().chain([self.network]).map(encoded).collect();
        let constants = [
            ("name", json!(self.name)),
            ("generation", json!(self.network.generation())),
            ("ruleSet", json!(RulesView::new(self.network.rules()))),
            ("levels", json!(Level::TOP.number())),
            ("networks", json!(networks)),
            ("wasm", json!(BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(WASM, 6)))),
        ];
        constants.map(|(name, value)| format!("export const {name} = {value};\n")).concat()
    }
}

/// The name of a run or a `.crown` file, without its folders and its extension.
pub(crate) fn short_name(name: &str) -> &str {
    let name = name.rsplit('/').next().unwrap_or(name);
    name.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("crown")).map_or(name, |(stem, _)| stem)
}

fn shared(name: &str) -> &'static str {
    assets::find(name).unwrap_or_else(|| panic!("the page has no {name}"))
}

fn data_url(kind: &str, text: &str) -> String {
    format!("data:{kind};charset=utf-8;base64,{}", BASE64_STANDARD.encode(text))
}

/// Leaves only the characters of base64 as they are, none of which means anything to HTML, JSON or a URL's path.
fn percent_encoded(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'+').remove(b'/').remove(b'=');
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// The name of the file, if this line ends an import. A type's import is in a comment, and has no semicolon.
fn imported_file(line: &str) -> Option<&str> {
    line.split_once(" from \".")?.1.strip_suffix("\";")?.rsplit('/').next()
}

/// `script` with each import replaced by the text of that file, which is one of `files`.
fn paste_imports(script: &str, files: &[(&str, &str)]) -> String {
    let mut pasted = String::new();
    for line in script.split_inclusive('\n') {
        match files.iter().find(|(name, _)| imported_file(line.trim_end()) == Some(name)) {
            Some((_, text)) => pasted
                .extend(text.split_inclusive('\n').map(|line| line.strip_prefix("export ").unwrap_or(line))),
            None => pasted.push_str(line),
        }
    }
    pasted
}
