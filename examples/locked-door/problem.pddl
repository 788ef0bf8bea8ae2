; The key to the cellar lies in the cellar. Move it to the garden, and there is a plan.
(define (problem locked-in)
  (:domain doors)
  (:objects hall garden cellar - room
            brass tin - key)
  (:init
    (in hall) (passage hall garden) (passage garden hall)
    (door hall cellar brass)
    (lies brass cellar) (lies tin garden))
  (:goal (in cellar)))
