-- Elements that manuscript.py marked become calls of functions in book.typ.

function Div(div)
  local call = div.attributes.call
  if call then
    div.content:insert(1, pandoc.RawBlock("typst", "#" .. call .. "["))
    div.content:insert(pandoc.RawBlock("typst", "]"))
  end
  return div.content
end

function Span(span)
  local call = span.attributes.call
  if call then
    span.content:insert(1, pandoc.RawInline("typst", "#" .. call .. "["))
    span.content:insert(pandoc.RawInline("typst", "];"))
  end
  return span.content
end

-- A word with punctuation goes in as a string, so that Typst cannot read it as markup.
function Str(word)
  if word.text:find("[!-/:-@[-`{-~]") then
    return pandoc.RawInline("typst", '#"' .. word.text:gsub('[\\"]', "\\%0") .. '";')
  end
end

-- Pandoc would label each heading by its text, and two chapters may share one.
function Header(heading)
  heading.identifier = ""
  return heading
end

-- Pandoc writes \operatorname{logit} as plain text, which Typst would set apart from its bracket.
function Math(formula)
  local written = pandoc.write(pandoc.Pandoc(pandoc.Plain(formula)), "typst", { wrap_text = "none" })
  if written:find('[ $]"%a[%w-]*"') then
    return pandoc.RawInline("typst", (written:gsub('([ $])("%a[%w-]*")', "%1op(%2)"):gsub("\n$", "")))
  end
end
