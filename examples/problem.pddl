; The gateway has an SSH flaw and the web server a TLS flaw.
(define (problem two-hosts)
  (:domain intrusion)
  (:objects gateway web - host
            ssh tls - service)
  (:init
    (vulnerable gateway ssh)
    (vulnerable web tls)
    (exposed gateway ssh)
    (exposed web tls)
    (allowed gateway web tls))
  (:goal (and (runs-code gateway) (runs-code web))))
