; ADL and a recursive derived predicate: power flows from the mains through closed switches.
(define (domain lights)
  (:requirements :adl :derived-predicates)
  (:types switch lamp - device)
  (:constants mains - switch)
  (:predicates
    (wire ?from - switch ?to - device)
    (closed ?s - switch)
    (fragile ?l - lamp)
    (blown ?l - lamp)
    (powered ?d - device))

  (:derived (powered ?d - device)
    (or (= ?d mains)
        (exists (?s - switch) (and (wire ?s ?d) (closed ?s) (powered ?s)))))

  (:action flip
    :parameters (?s - switch)
    :precondition (and)
    :effect (and (when (closed ?s) (not (closed ?s)))
                 (when (not (closed ?s)) (closed ?s))))

  (:action surge
    :parameters ()
    :precondition (closed mains)
    :effect (forall (?l - lamp) (when (and (powered ?l) (fragile ?l)) (blown ?l)))))
