// Package remote generates solutions with a model on a server: OpenAI or one like it, vLLM, llama.cpp or Ollama.
//
// These servers look alike and behave differently. Some ignore n, some cut a long prompt without a word, and most do not
// say whether the text ended or reached a stop. A [Generator] evens that out, so that a search runs on any of them. What a
// server cannot do, such as continuing a partial solution, is an error that wraps [errors.ErrUnsupported].
//
// There is no default host. The key comes from ASSAY_API_KEY or else from OPENAI_API_KEY, which goes only to the host in
// OPENAI_BASE_URL or, without that, to OpenAI's own. The key appears in no error, and redirects are not followed.
package remote
