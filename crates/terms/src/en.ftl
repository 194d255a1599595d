did-you-mean = did you mean `{ $word }`?
use-one-of = use one of: { $words }
