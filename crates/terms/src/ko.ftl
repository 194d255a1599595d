did-you-mean = 혹시 `{ $word }`인가요?
use-one-of = 다음 중 하나를 쓰세요: { $words }
