apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
# Empty here, and no replica starts until an overlay fills it: see docs/deployment.md.
secretGenerator:
  - name: ventral
