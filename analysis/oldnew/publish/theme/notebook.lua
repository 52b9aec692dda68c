-- Jupyter looks for formulas even in escaped text, so a label with a dollar or a backslash must be fenced off.
function Str(word)
  if word.text:find("[$\\&]") then
    local entities = word.text:gsub("[!-/:-@[-`{-~]", function(mark) return "&#" .. mark:byte() .. ";" end)
    return pandoc.RawInline("html", '<span class="mathjax_ignore">' .. entities .. "</span>")
  end
end

function Span(span)
  if span.classes:includes("footnote") then
    return { pandoc.Space(), pandoc.Str("(") } .. span.content .. { pandoc.Str(")") }
  elseif span.classes:includes("anchor") then
    return pandoc.RawInline("html", '<a id="' .. span.identifier .. '"></a>')
  end
  return span.content
end

function Div(div)
  return div.content
end
