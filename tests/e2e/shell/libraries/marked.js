// A Markdown renderer, which is mostly regular expressions.
const { marked } = require('marked');

console.log(
  marked.parse(`# Título *one*

Some **bold _and_ nested** text, \`code\`, ~~gone~~, a [link](/a?b=ü "title") and www.example.com — “quoted”.

> 1. first
>    - [x] inner 😀
> 2. second

| left | right |
|:-----|------:|
| a \\| b | <i>1</i> |

\`\`\`js
if (a < b) run();
\`\`\`
`),
);
