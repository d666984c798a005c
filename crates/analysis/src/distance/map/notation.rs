//! A family tree as Newick and as NEXUS. The label of an inner node is its support.

use super::Method;
use super::family::{Family, Visit};

fn quoted(name: &str) -> String {
    format!("'{}'", name.replace('\'', "''"))
}

impl Family {
    fn written(&self, leaf: impl Fn(usize) -> String) -> String {
        let mut text = String::new();
        self.walk(|step, node, branch| {
            match step {
                Visit::Enter if node < self.leaves => text += &leaf(node),
                Visit::Enter => text.push('('),
                Visit::Between => text.push(','),
                Visit::Leave if node >= self.leaves => text.push(')'),
                Visit::Leave => {}
            }
            if matches!(step, Visit::Leave) && node + 1 < self.nodes() {
                text.extend(self.support(node).map(|support| support.to_string()));
                text += &format!(":{branch:.5}");
            }
        });
        text + ";\n"
    }

    pub fn newick(&self, names: &[String]) -> String {
        self.written(|leaf| quoted(&names[leaf]))
    }

    pub fn nexus(&self, names: &[String]) -> String {
        let labels: Vec<String> = names.iter().map(|name| quoted(name)).collect();
        let numbered = labels.iter().zip(1..);
        let numbered: Vec<_> = numbered
            .map(|(label, number)| format!("{number} {label}"))
            .collect();
        let method = match self.method {
            Method::Nj => "nj",
            Method::Upgma => "upgma",
        };
        format!(
            "#NEXUS\n\nBEGIN TAXA;\n  DIMENSIONS NTAX={};\n  TAXLABELS\n    {};\nEND;\n\n\
             BEGIN TREES;\n  TRANSLATE\n    {};\n  TREE {method} = [&R] {}END;\n",
            names.len(),
            labels.join("\n    "),
            numbered.join(",\n    "),
            self.written(|leaf| (leaf + 1).to_string()),
        )
    }
}
