//! Parses one file by Apache's grammar. Words are keywords only where the grammar expects one.

use std::fmt::Display;

use super::lexer::{Lexer, Token};
use super::syntax::{Definition, Document, Field, Function, Literal, Place, TypeName, Word};
use crate::format::thrift::schema::{Requiredness, StructKind};
use crate::format::{Diagnostic, Source};
use crate::wire::Limit;

type Parsed<T> = Result<T, Diagnostic>;

pub fn parse(source: &Source) -> Parsed<Document> {
    let text = &source.lossy_text();
    // As for Apache's compiler, a comment may hold any bytes.
    if let Err(not_text) = source.text()
        && Lexer::new(text).meets(char::REPLACEMENT_CHARACTER)
    {
        return Err(not_text);
    }
    let mut lexer = Lexer::new(text);
    let (token, place) = lexer.next_token();
    let mut parser = Parser { file: &source.name, text, lexer, token, place, depth: 0 };
    let mut document = Document::default();
    while parser.token != Token::End {
        document.statements.push(parser.place.offset);
        parser.statement(&mut document)?;
        parser.annotations()?;
        parser.separator();
    }
    Ok(document)
}

struct Parser<'a> {
    file: &'a str,
    text: &'a str,
    lexer: Lexer<'a>,
    /// The next token, and where it starts.
    token: Token<'a>,
    place: Place,
    depth: u64,
}

impl Parser<'_> {
    fn statement(&mut self, document: &mut Document) -> Parsed<()> {
        if self.keyword("include") {
            document.includes.push(self.string("a file name in quotes")?);
        } else if self.keyword("cpp_include") {
            self.string("a file name in quotes")?;
        } else if self.keyword("namespace") {
            let scope = if self.symbol('*') { "*".into() } else { self.word("a language")?.text };
            let name = match self.token {
                Token::Text(_) => self.string("a namespace")?,
                _ => self.word("a namespace")?,
            };
            document.namespaces.push((scope, name));
        } else if self.keyword("const") {
            self.type_name()?;
            let name = self.word("the constant's name")?;
            self.expect('=')?;
            document.constants.push((name, self.literal()?));
        } else {
            document.definitions.push(self.definition()?);
        }
        Ok(())
    }

    fn definition(&mut self) -> Parsed<(Word, Definition)> {
        if self.keyword("typedef") {
            let target = self.type_name()?;
            return Ok((self.word("the typedef's name")?, Definition::Typedef(target)));
        }
        let Token::Word(
            keyword @ ("struct" | "union" | "exception" | "enum" | "senum" | "service"),
        ) = self.token
        else {
            return Err(self.unexpected("a definition such as struct, enum, typedef or service"));
        };
        self.advance();
        let name = self.word(format_args!("the {keyword}'s name"))?;
        let definition = match keyword {
            "struct" => self.structure(StructKind::Struct)?,
            "union" => self.structure(StructKind::Union)?,
            "exception" => self.structure(StructKind::Exception)?,
            "enum" => Definition::Enum(self.list('{', '}', Self::enum_value)?),
            "senum" => {
                self.list('{', '}', |parser| parser.string("a string"))?;
                Definition::Typedef(TypeName::Named(Word { text: "string".into(), ..name }))
            }
            _ => {
                let extends =
                    self.keyword("extends").then(|| self.word("a service")).transpose()?;
                Definition::Service { extends, functions: self.list('{', '}', Self::function)? }
            }
        };
        Ok((name, definition))
    }

    fn structure(&mut self, kind: StructKind) -> Parsed<Definition> {
        self.keyword("xsd_all");
        Ok(Definition::Struct(kind, self.list('{', '}', Self::field)?))
    }

    fn enum_value(&mut self) -> Parsed<(Word, Option<i64>)> {
        let name = self.word("an enum value")?;
        let mut number = None;
        if self.symbol('=') {
            number = Some(self.integer().ok_or_else(|| self.unexpected("an integer"))?);
        }
        self.annotations()?;
        Ok((name, number))
    }

    fn field(&mut self) -> Parsed<Field> {
        let id = self.integer();
        if id.is_some() {
            self.expect(':')?;
        }
        let requiredness = if self.keyword("required") {
            Requiredness::Required
        } else if self.keyword("optional") {
            Requiredness::Optional
        } else {
            Requiredness::Unlabelled
        };
        let type_name = self.type_name()?;
        self.symbol('&');
        let name = self.word("the field's name")?;
        let default = self.symbol('=').then(|| self.literal()).transpose()?;
        self.keyword("xsd_optional");
        self.keyword("xsd_nillable");
        if self.keyword("xsd_attrs") {
            self.nested(|parser| parser.list('{', '}', Self::field))?;
        }
        self.annotations()?;
        Ok(Field { id, requiredness, type_name, name, default })
    }

    fn function(&mut self) -> Parsed<Function> {
        let oneway = self.keyword("oneway") || self.keyword("async");
        let returns = (!self.keyword("void")).then(|| self.type_name()).transpose()?;
        let name = self.word("the function's name")?;
        let arguments = self.list('(', ')', Self::field)?;
        let throws =
            if self.keyword("throws") { self.list('(', ')', Self::field)? } else { Vec::new() };
        self.annotations()?;
        Ok(Function { oneway, returns, name, arguments, throws })
    }

    fn type_name(&mut self) -> Parsed<TypeName> {
        let word = self.word("a type")?;
        let type_name = match word.text.as_str() {
            container @ ("list" | "set" | "map") => {
                self.nested(|parser| parser.container(container))?
            }
            _ => TypeName::Named(word),
        };
        self.annotations()?;
        Ok(type_name)
    }

    fn container(&mut self, keyword: &str) -> Parsed<TypeName> {
        self.cpp_type()?;
        self.expect('<')?;
        let first = Box::new(self.type_name()?);
        let container = match keyword {
            "list" => TypeName::List(first),
            "set" => TypeName::Set(first),
            _ => {
                self.expect(',')?;
                TypeName::Map(first, Box::new(self.type_name()?))
            }
        };
        self.expect('>')?;
        self.cpp_type()?;
        Ok(container)
    }

    fn cpp_type(&mut self) -> Parsed<()> {
        if self.keyword("cpp_type") {
            self.string("a C++ type in quotes")?;
        }
        Ok(())
    }

    fn literal(&mut self) -> Parsed<Literal> {
        let literal = match &self.token {
            Token::Symbol('[') => {
                return self
                    .nested(|parser| parser.list('[', ']', Self::literal).map(Literal::List));
            }
            Token::Symbol('{') => {
                return self.nested(|parser| parser.list('{', '}', Self::pair).map(Literal::Map));
            }
            Token::Word("true") => Literal::Integer(1),
            Token::Word("false") => Literal::Integer(0),
            Token::Word(name) => Literal::Reference((*name).to_owned()),
            Token::Integer(n) => Literal::Integer(*n),
            Token::Double(x) => Literal::Double(*x),
            Token::Text(text) => Literal::Text(text.clone()),
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(literal)
    }

    fn pair(&mut self) -> Parsed<(Literal, Literal)> {
        let key = self.literal()?;
        self.expect(':')?;
        Ok((key, self.literal()?))
    }

    /// Annotations steer code generators and never reach the wire, so none is kept.
    fn annotations(&mut self) -> Parsed<()> {
        if self.token == Token::Symbol('(') {
            self.list('(', ')', |parser| {
                parser.word("an annotation")?;
                parser.symbol('=').then(|| parser.literal()).transpose()
            })?;
        }
        Ok(())
    }

    fn list<T>(
        &mut self,
        open: char,
        close: char,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let opened = self.place;
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.symbol(close) {
            if self.token == Token::End {
                return Err(self.error(opened, format_args!("this `{open}` is never closed")));
            }
            items.push(item(self)?);
            self.separator();
        }
        Ok(items)
    }

    /// Every recursion of the parser goes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        Limit::SchemaNesting.check(self.depth).map_err(|over| self.error(self.place, over))?;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn advance(&mut self) {
        (self.token, self.place) = self.lexer.next_token();
    }

    fn accept(&mut self, token: &Token<'_>) -> bool {
        let found = self.token == *token;
        if found {
            self.advance();
        }
        found
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.accept(&Token::Word(keyword))
    }

    fn symbol(&mut self, symbol: char) -> bool {
        self.accept(&Token::Symbol(symbol))
    }

    fn separator(&mut self) {
        if !self.symbol(',') {
            self.symbol(';');
        }
    }

    fn expect(&mut self, symbol: char) -> Parsed<()> {
        if self.symbol(symbol) { Ok(()) } else { Err(self.unexpected(format_args!("`{symbol}`"))) }
    }

    fn integer(&mut self) -> Option<i64> {
        let Token::Integer(n) = self.token else { return None };
        self.advance();
        Some(n)
    }

    fn word(&mut self, what: impl Display) -> Parsed<Word> {
        let Token::Word(text) = self.token else { return Err(self.unexpected(what)) };
        let word = Word { text: text.to_owned(), place: self.place };
        self.advance();
        Ok(word)
    }

    fn string(&mut self, what: &str) -> Parsed<Word> {
        let Token::Text(text) = &self.token else { return Err(self.unexpected(what)) };
        let word = Word { text: text.clone(), place: self.place };
        self.advance();
        Ok(word)
    }

    fn unexpected(&self, what: impl Display) -> Diagnostic {
        let found = match &self.token {
            Token::Malformed(why) => return self.error(self.place, why),
            Token::Word(word) => format!("`{word}`"),
            Token::Symbol(symbol) => format!("`{symbol}`"),
            Token::Integer(_) | Token::Double(_) => "a number".to_owned(),
            Token::Text(_) => "a string".to_owned(),
            Token::End => "the end of the file".to_owned(),
        };
        self.error(self.place, format_args!("expected {what}, found {found}"))
    }

    fn error(&self, place: Place, message: impl Display) -> Diagnostic {
        Diagnostic::at(self.file, self.text, place.offset, message)
    }
}
